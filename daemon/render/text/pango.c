#include "daemon/render/text/pango.h"

#include <dlfcn.h>

struct pango pango;

bool pango_load(void)
{
	void *library = dlopen("libpangocairo-1.0.so.0", RTLD_LAZY | RTLD_LOCAL);
	bool whole = library;

#define LOOK_UP(name) whole = whole && (pango.name = dlsym(library, #name));
	PANGO_FUNCTIONS(LOOK_UP)
	return whole;
}

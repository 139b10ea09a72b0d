#include "common/image-file/library.h"

#include <dlfcn.h>
#include <string.h>

int library_load(const struct library *library, void *functions, const char *file,
		 struct problem *problem)
{
	void *handle = dlopen(library->soname, RTLD_LAZY);

	for (size_t i = 0; library->names[i]; i++) {
		void *function = handle ? dlsym(handle, library->names[i]) : NULL;

		if (!function)
			return problem_set(
				problem, -EINVAL,
				"reading %s needs a library: install the package %s (%s)", file,
				library->package, dlerror());
		memcpy((void **)functions + i, &function, sizeof(function));
	}
	return 0;
}

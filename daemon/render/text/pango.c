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

cairo_t *pango_open_paper(const struct block_paper *paper, const struct block_style *style)
{
	cairo_surface_t *surface = pango.cairo_image_surface_create_for_data(
		(unsigned char *)paper->pixels, CAIRO_FORMAT_ARGB32, paper->columns, paper->rows,
		paper->stride * 4);
	cairo_t *cairo = pango.cairo_create(surface);

	pango.cairo_surface_destroy(surface);
	pango.cairo_scale(cairo, style->scale.x, style->scale.y);
	pango.cairo_set_source_rgb(cairo, (style->color >> 24) / 255.0,
				   (style->color >> 16 & 0xff) / 255.0,
				   (style->color >> 8 & 0xff) / 255.0);
	return cairo;
}

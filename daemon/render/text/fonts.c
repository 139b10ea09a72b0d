#include "daemon/render/text/fonts.h"

#include <errno.h>
#include <pthread.h>
#include <stdatomic.h>

#include "daemon/render/text/catalog.h"
#include "daemon/render/text/glyph-cache.h"

static atomic_bool loaded;
static const char *missing_package; /* without which no font can be had, or NULL */

/* Pango's objects are for one thread at a time. */
static pthread_mutex_t context_lock = PTHREAD_MUTEX_INITIALIZER;
static PangoContext *context;

static void create_context(void)
{
	PangoFontMap *map = pango.pango_cairo_font_map_new();
	cairo_font_options_t *options = pango.cairo_font_options_create();

	/* Nobody knows what is beneath, or which way up the screen is: no coloured fringes. */
	pango.cairo_font_options_set_antialias(options, CAIRO_ANTIALIAS_GRAY);
	pango.cairo_font_options_set_hint_style(options, CAIRO_HINT_STYLE_SLIGHT);
	context = pango.pango_font_map_create_context(map);
	pango.pango_cairo_context_set_font_options(context, options);
	pango.cairo_font_options_destroy(options);
	pango.g_object_unref(map);
}

static void load(void)
{
	if (!pango_load())
		missing_package = "libpangocairo-1.0-0";
	else if (!catalog_load())
		missing_package = "fonts-dejavu-core";
	else
		create_context();
	loaded = true;
}

void fonts_load(void)
{
	static pthread_once_t once = PTHREAD_ONCE_INIT;

	pthread_once(&once, load);
}

bool fonts_are_loaded(void)
{
	return loaded;
}

int fonts_check(const char *font, const char *words, struct problem *problem,
		struct problem *warning)
{
	warning->message[0] = '\0';
	if (missing_package && font[0])
		return problem_set(
			problem, -EINVAL,
			"unknown font '%s': there are none; install %s, and restart oozed", font,
			missing_package);
	if (missing_package)
		return problem_set(warning, 0,
				   "there is no font, so words are in the built-in capitals; "
				   "install %s, and restart oozed",
				   missing_package);
	if (font[0]) {
		PangoFontDescription *description = catalog_describe(font, problem);

		if (!description)
			return -EINVAL;
		pango.pango_font_description_free(description);
	}
	catalog_check_coverage(words, warning);
	return 0;
}

static PangoLayout *lay_out(const struct block_style *style, const char *words)
{
	PangoLayout *layout = pango.pango_layout_new(context);
	PangoFontDescription *description = catalog_describe(style->font, NULL);

	/* Digits of one width, so that a clock does not jiggle. */
	PangoAttrList *attributes =
		pango.pango_attr_list_from_string("0 -1 font-features \"tnum\"");

	if (!description)
		description = catalog_describe("", NULL);
	pango.pango_font_description_set_absolute_size(description, style->em * PANGO_SCALE);
	pango.pango_layout_set_font_description(layout, description);
	pango.pango_font_description_free(description);
	pango.pango_layout_set_attributes(layout, attributes);
	pango.pango_attr_list_unref(attributes);
	pango.pango_layout_set_width(layout, (int)(style->room.x * PANGO_SCALE));
	pango.pango_layout_set_height(layout, (int)(style->room.y * PANGO_SCALE));
	pango.pango_layout_set_wrap(layout, PANGO_WRAP_WORD_CHAR);
	pango.pango_layout_set_ellipsize(layout, PANGO_ELLIPSIZE_END);
	pango.pango_layout_set_text(layout, words, -1);
	return layout;
}

/* The width of the longest line, and how far any ink lies outside the lines. */
static struct spot measure(PangoLayout *layout, float *overhang)
{
	PangoLayoutIter *lines = pango.pango_layout_get_iter(layout);
	PangoRectangle ink;
	PangoRectangle box;
	int width = 0;
	int most = 0;

	do {
		pango.pango_layout_line_get_pixel_extents(
			pango.pango_layout_iter_get_line_readonly(lines), &ink, &box);
		width = MAX(width, box.width);
		most = MAX(most, MAX(box.x - ink.x, ink.x + ink.width - box.x - box.width));
		most = MAX(most, MAX(box.y - ink.y, ink.y + ink.height - box.y - box.height));
	} while (pango.pango_layout_iter_next_line(lines));
	pango.pango_layout_iter_free(lines);
	pango.pango_layout_get_pixel_extents(layout, NULL, &box);
	*overhang = (float)most;
	return (struct spot){(float)width, (float)box.height};
}

/* Pango's own alignment would make `left` mean right for a paragraph of Arabic. */
static void draw_lines(PangoLayout *layout, cairo_t *cairo, struct spot origin, float width,
		       float justify)
{
	PangoLayoutIter *lines = pango.pango_layout_get_iter(layout);

	do {
		PangoLayoutLine *line = pango.pango_layout_iter_get_line_readonly(lines);
		int baseline = PANGO_PIXELS(pango.pango_layout_iter_get_baseline(lines));
		PangoRectangle box;

		pango.pango_layout_line_get_pixel_extents(line, NULL, &box);

		int indent = (int)((width - (float)box.width) * justify);
		pango.cairo_move_to(cairo, origin.x + (float)indent, origin.y + (float)baseline);
		pango.pango_cairo_show_layout_line(cairo, line);
	} while (pango.pango_layout_iter_next_line(lines));
	pango.pango_layout_iter_free(lines);
}

/* The layout is in the screen's square pixels whatever the scale, so it breaks the same way. */
static void draw(PangoLayout *layout, const struct block_style *style, struct block *block)
{
	float overhang;
	struct spot size = measure(layout, &overhang);

	size.x = lesser(size.x, style->room.x + 2 * style->em);
	size.y = lesser(size.y, greater(style->room.y, 2 * style->em));

	struct block_paper paper = block_begin(block, style, size, lesser(overhang, style->em));
	if (!paper.pixels)
		return;

	cairo_surface_t *surface = pango.cairo_image_surface_create_for_data(
		(unsigned char *)paper.pixels, CAIRO_FORMAT_ARGB32, paper.columns, paper.rows,
		paper.stride * 4);
	cairo_t *cairo = pango.cairo_create(surface);

	pango.cairo_scale(cairo, style->scale.x, style->scale.y);
	pango.cairo_set_source_rgb(cairo, (style->color >> 24) / 255.0,
				   (style->color >> 16 & 0xff) / 255.0,
				   (style->color >> 8 & 0xff) / 255.0);
	draw_lines(layout, cairo, paper.origin, size.x, style->justify);
	pango.cairo_destroy(cairo);
	pango.cairo_surface_destroy(surface);
}

bool fonts_draw(const struct block_style *style, const char *words, struct block *block)
{
	fonts_load();
	if (missing_package)
		return false;
	pthread_mutex_lock(&context_lock);

	PangoLayout *layout = lay_out(style, words);
	draw(layout, style, block);
	pango.g_object_unref(layout);
	if (glyph_cache_charge(style, words)) {
		pango.g_object_unref(context);
		glyph_cache_empty();
		create_context();
	}
	pthread_mutex_unlock(&context_lock);
	return true;
}

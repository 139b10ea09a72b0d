#include "daemon/render/text/fonts.h"

#include <errno.h>
#include <pthread.h>
#include <stdatomic.h>
#include <string.h>

#include "daemon/render/text/catalog.h"
#include "daemon/render/text/glyph-cache.h"
#include "daemon/render/text/stamper.h"

/* In pixels. Smaller words are as quick to draw whole. */
#define STAMPED_EM_MIN 96
#define SOFT_HYPHEN "\xc2\xad"

static atomic_bool loaded;
static bool has_pango; /* set before `loaded` */
static _Atomic uint32_t generation;

/* For the catalog, and the package below. It is held only briefly, so the loop's thread may take
 * it. */
static pthread_mutex_t catalog_lock = PTHREAD_MUTEX_INITIALIZER;
static const char *missing_package; /* without which no font can be had, or NULL */

/* Pango's objects are for one thread at a time. Whoever changes the catalog takes this first. */
static pthread_mutex_t context_lock = PTHREAD_MUTEX_INITIALIZER;
static PangoContext *context;

static void create_context(void)
{
	PangoFontMap *map = pango.pango_cairo_font_map_new();
	cairo_font_options_t *options = pango.cairo_font_options_create();

	/* Nobody knows what is beneath, or which way up the screen is: no coloured fringes. */
	pango.cairo_font_options_set_antialias(options, CAIRO_ANTIALIAS_GRAY);
	pango.cairo_font_options_set_hint_style(options, CAIRO_HINT_STYLE_SLIGHT);
	pango.pango_fc_font_map_set_default_substitute((PangoFcFontMap *)map,
						       catalog_order_fallbacks, NULL, NULL);
	context = pango.pango_font_map_create_context(map);
	pango.pango_cairo_context_set_font_options(context, options);
	pango.cairo_font_options_destroy(options);
	pango.g_object_unref(map);
}

static int list_fonts(const char *paths, struct problem *problem)
{
	FcConfig *config;
	int error = catalog_scan(paths, &config, problem);

	pthread_mutex_lock(&context_lock);
	pthread_mutex_lock(&catalog_lock);
	catalog_load(config);
	if (context)
		pango.g_object_unref(context);
	create_context();
	missing_package = catalog_is_empty() ? "fonts-dejavu-core" : NULL;
	generation += loaded;
	pthread_mutex_unlock(&catalog_lock);
	pthread_mutex_unlock(&context_lock);
	return error;
}

static void load(void)
{
	has_pango = pango_load();
	if (has_pango)
		list_fonts("", NULL);
	else
		missing_package = "libpangocairo-1.0-0";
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

int fonts_configure(const char *paths, struct problem *problem)
{
	if (*paths)
		fonts_load();
	return loaded && has_pango ? list_fonts(paths, problem) : 0;
}

uint32_t fonts_generation(void)
{
	return generation;
}

static int check(const char *font, const char *words, struct problem *problem,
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

int fonts_check(const char *font, const char *words, struct problem *problem,
		struct problem *warning)
{
	pthread_mutex_lock(&catalog_lock);

	int error = check(font, words, problem, warning);
	pthread_mutex_unlock(&catalog_lock);
	return error;
}

static PangoLayout *lay_out(const struct block_style *style, const char *words)
{
	PangoLayout *layout = pango.pango_layout_new(context);
	PangoFontDescription *description = catalog_describe(style->font, NULL);

	/*
	 * Digits of one width, so that a clock does not jiggle. An address or a code must gain no
	 * hyphen where it is broken, so only words that have soft hyphens get any.
	 */
	PangoAttrList *attributes = pango.pango_attr_list_from_string(
		strstr(words, SOFT_HYPHEN)
			? "0 -1 font-features \"tnum\""
			: "0 -1 font-features \"tnum\", 0 -1 insert-hyphens false");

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
static bool draw_lines(PangoLayout *layout, const struct block_style *style,
		       const struct block_paper *paper, struct block *block)
{
	PangoLayoutIter *lines = pango.pango_layout_get_iter(layout);
	cairo_t *cairo = block->stamps ? NULL : pango_open_paper(paper, style);
	bool drawn = true;

	do {
		PangoLayoutLine *line = pango.pango_layout_iter_get_line_readonly(lines);
		int baseline = PANGO_PIXELS(pango.pango_layout_iter_get_baseline(lines));
		PangoRectangle box;

		pango.pango_layout_line_get_pixel_extents(line, NULL, &box);

		int indent = (int)((block->size.x - (float)box.width) * style->justify);
		struct spot pen = {paper->origin.x + (float)indent,
				   paper->origin.y + (float)baseline};
		if (cairo) {
			pango.cairo_move_to(cairo, pen.x, pen.y);
			pango.pango_cairo_show_layout_line(cairo, line);
		} else {
			drawn = stamper_add_line(block->stamps, line, pen, style);
		}
	} while (drawn && pango.pango_layout_iter_next_line(lines));
	pango.pango_layout_iter_free(lines);
	if (cairo)
		pango.cairo_destroy(cairo);
	return drawn;
}

/* The layout is in the screen's square pixels whatever the scale, so it breaks the same way. */
static void draw(PangoLayout *layout, const struct block_style *style, bool stamp,
		 struct block *block)
{
	float overhang;
	struct spot size = measure(layout, &overhang);

	size.x = lesser(size.x, style->room.x + 2 * style->em);
	size.y = lesser(size.y, greater(style->room.y, 2 * style->em));
	overhang = lesser(overhang, style->em);

	struct block_paper paper = block_measure(block, style, size, overhang);
	if (stamp) {
		block->stamps = stamps_create(style);
		if (draw_lines(layout, style, &paper, block))
			return;
		stamps_destroy(block->stamps);
	}
	paper = block_begin(block, style, size, overhang);
	if (paper.pixels)
		draw_lines(layout, style, &paper, block);
}

bool fonts_draw(const struct block_style *style, const char *words, bool may_stamp,
		struct block *block)
{
	fonts_load();
	pthread_mutex_lock(&context_lock);
	if (missing_package) {
		pthread_mutex_unlock(&context_lock);
		return false;
	}

	PangoLayout *layout = lay_out(style, words);
	draw(layout, style, may_stamp && style->em * style->scale.y >= STAMPED_EM_MIN, block);
	pango.g_object_unref(layout);
	if (glyph_cache_charge(style, words)) {
		pango.g_object_unref(context);
		glyph_cache_empty();
		create_context();
	}
	pthread_mutex_unlock(&context_lock);
	return true;
}

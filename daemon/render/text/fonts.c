#include "daemon/render/text/fonts.h"

#include <dlfcn.h>
#include <fcft/fcft.h>
#include <fribidi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "daemon/log.h"
#include "daemon/memory.h"
#include "daemon/render/raster/picture.h"
#include "daemon/render/raster/tile-set.h"
#include "protocol/limit.h"

#define FONTS_KEPT 6
#define LINES_MAX 16
#define SIDE_MAX 16384

struct fonts {
	bool tried;
	bool usable;
	bool hopeless; /* no font is installed, and each search for one leaks */
	__typeof__(fcft_init) *init;
	__typeof__(fcft_fini) *finish;
	__typeof__(fcft_from_name) *open;
	__typeof__(fcft_destroy) *close;
	__typeof__(fcft_rasterize_text_run_utf32) *shape;
	__typeof__(fcft_text_run_destroy) *free_run;
	struct sized_font {
		int size;
		struct fcft_font *font;
	} kept[FONTS_KEPT]; /* the latest first */
};

/* A line's runs of one direction each, from left to right. */
struct line {
	struct fcft_text_run *runs[LIMIT_LABEL_BYTES];
	size_t count;
	int width;
};

/* fcft has one state for the process, and cannot be started twice. */
static unsigned fcft_users;

struct fonts *fonts_create(void)
{
	return memory_new(sizeof(struct fonts));
}

void fonts_destroy(struct fonts *fonts)
{
	if (!fonts)
		return;
	for (size_t i = 0; i < FONTS_KEPT && fonts->kept[i].font; i++)
		fonts->close(fonts->kept[i].font);
	if (fonts->usable && --fcft_users == 0)
		fonts->finish();
	free(fonts);
}

static bool load_library(struct fonts *fonts)
{
	void *library = dlopen("libfcft.so.4", RTLD_NOW | RTLD_LOCAL);

	if (!library) {
		log_warning("labels use the built-in capitals: %s", dlerror());
		return false;
	}
	fonts->init = dlsym(library, "fcft_init");
	fonts->finish = dlsym(library, "fcft_fini");
	fonts->open = dlsym(library, "fcft_from_name");
	fonts->close = dlsym(library, "fcft_destroy");
	fonts->shape = dlsym(library, "fcft_rasterize_text_run_utf32");
	fonts->free_run = dlsym(library, "fcft_text_run_destroy");
	if (!fonts->init || !fonts->finish || !fonts->open || !fonts->close || !fonts->shape ||
	    !fonts->free_run ||
	    (fcft_users == 0 &&
	     !fonts->init(FCFT_LOG_COLORIZE_NEVER, false, FCFT_LOG_CLASS_NONE))) {
		log_warning("labels use the built-in capitals: fcft does not start");
		return false;
	}
	fcft_users++;
	return true;
}

static struct fcft_font *open_font(const struct fonts *fonts, int size)
{
	const char *names[] = {"sans-serif:weight=bold"};
	char attributes[32];

	snprintf(attributes, sizeof(attributes), "pixelsize=%d", size);

	struct fcft_font *font = fonts->open(1, names, attributes);
	if (!font)
		log_warning("labels use the built-in capitals: no font is installed");
	return font;
}

static struct fcft_font *font_of_size(struct fonts *fonts, int size)
{
	size_t index = 0;

	if (!fonts->tried)
		fonts->usable = load_library(fonts);
	fonts->tried = true;
	if (!fonts->usable || fonts->hopeless)
		return NULL;
	while (index < FONTS_KEPT - 1 && fonts->kept[index].size != size)
		index++;

	struct sized_font found = fonts->kept[index];
	if (found.size != size) {
		struct fcft_font *font = open_font(fonts, size);
		if (!font) {
			fonts->hopeless = !fonts->kept[0].font;
			return NULL;
		}
		if (found.font)
			fonts->close(found.font);
		found = (struct sized_font){size, font};
	}
	memmove(fonts->kept + 1, fonts->kept, index * sizeof(found));
	fonts->kept[0] = found;
	return found.font;
}

static void add_run(struct line *line, struct fcft_text_run *run)
{
	if (!run)
		return;
	line->runs[line->count++] = run;
	for (size_t i = 0; i < run->count; i++)
		line->width += run->glyphs[i]->advance.x;
}

static bool in_a_word(FriBidiChar character)
{
	FriBidiCharType type = fribidi_get_bidi_type(character);

	return FRIBIDI_IS_LETTER(type) || type == FRIBIDI_TYPE_NSM || type == FRIBIDI_TYPE_BN;
}

/*
 * fcft shapes a word in either direction, but sets words from left to right. So FriBidi puts them
 * in order, and what runs from right to left is handed over a word at a time.
 */
static void shape_line(const struct fonts *fonts, struct fcft_font *font, struct line *line,
		       const char *text, size_t bytes)
{
	FriBidiChar characters[LIMIT_LABEL_BYTES + 1];
	FriBidiStrIndex order[LIMIT_LABEL_BYTES];
	FriBidiLevel levels[LIMIT_LABEL_BYTES];
	FriBidiParType direction = FRIBIDI_PAR_ON;
	FriBidiStrIndex count = fribidi_charset_to_unicode(
		FRIBIDI_CHAR_SET_UTF8, text, int_min((int)bytes, LIMIT_LABEL_BYTES), characters);

	for (int i = 0; i < count; i++)
		if (characters[i] < ' ')
			characters[i] = ' ';
	if (count == 0 ||
	    !fribidi_log2vis(characters, count, &direction, NULL, NULL, order, levels))
		return;
	fribidi_shape_mirroring(levels, count, characters);
	for (int first = 0, end; first < count; first = end) {
		FriBidiLevel level = levels[order[first]];

		for (end = first + 1; end < count && levels[order[end]] == level; end++)
			if (FRIBIDI_LEVEL_IS_RTL(level) && !(in_a_word(characters[order[end]]) &&
							     in_a_word(characters[order[first]])))
				break;
		add_run(line, fonts->shape(font, (size_t)(end - first),
					   characters + int_min(order[first], order[end - 1]),
					   FCFT_SUBPIXEL_NONE));
	}
}

static void draw_run(pixman_image_t *picture, const struct fcft_text_run *run, int *x, int baseline)
{
	pixman_image_t *white = memory_check(
		pixman_image_create_solid_fill(&(pixman_color_t){0xffff, 0xffff, 0xffff, 0xffff}));

	for (size_t i = 0; i < run->count; i++) {
		const struct fcft_glyph *glyph = run->glyphs[i];
		bool colored = pixman_image_get_format(glyph->pix) == PIXMAN_a8r8g8b8;

		pixman_image_composite32(PIXMAN_OP_OVER, colored ? glyph->pix : white,
					 colored ? NULL : glyph->pix, picture, 0, 0, 0, 0,
					 *x + glyph->x, baseline - glyph->y, glyph->width,
					 glyph->height);
		*x += glyph->advance.x;
	}
	pixman_image_unref(white);
}

pixman_image_t *fonts_draw(struct fonts *fonts, const char *text, int size)
{
	struct fcft_font *font = font_of_size(fonts, size);

	if (!font)
		return NULL;

	struct line *lines = memory_new(LINES_MAX * sizeof(*lines));
	int count = 0;
	int width = 0;
	for (; *text && count < LINES_MAX; count++) {
		size_t length = strcspn(text, "\n");

		shape_line(fonts, font, &lines[count], text, length);
		width = int_max(width, lines[count].width);
		text += length + (text[length] != '\0');
	}

	/* Fallback fonts are often taller than the first one says, so the spacing is our own. */
	int pitch = size * 4 / 3;
	int margin = size / 8 + 1;
	width = int_min(width + 2 * margin, SIDE_MAX);
	pixman_image_t *picture = picture_create(width, count * pitch + 2 * margin);
	for (int i = 0; i < count; i++) {
		int x = (width - lines[i].width) / 2;

		for (size_t run = 0; run < lines[i].count; run++) {
			draw_run(picture, lines[i].runs[run], &x, margin + i * pitch + size);
			fonts->free_run(lines[i].runs[run]);
		}
	}
	free(lines);
	return picture;
}

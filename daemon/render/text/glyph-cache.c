#include "daemon/render/text/glyph-cache.h"

#include <string.h>

#include "common/digest.h"
#include "daemon/memory/budget.h"
#include "daemon/render/text/pango.h"

/* Enough for all the digits of a clock that fills a third of a 4K screen. */
#define CACHE_BYTES ((size_t)8 << 20)

#define FONT_BYTES 32768 /* of a font at one size */
#define GLYPH_BYTES 512  /* beside its pixels */
#define FIRST_WIDE_CHARACTER 0x1100

/* cairo keeps this many fonts that nobody uses, with their glyphs, and has no call to drop them. */
#define UNUSED_FONTS_KEPT 257

static uint8_t charged_set[8192]; /* a bit for each hash of a font or a glyph */
static size_t charged_bytes;

static void charge_once(uint64_t hash, size_t bytes)
{
	uint8_t *byte = &charged_set[(hash >> 3) % sizeof(charged_set)];

	if (!(*byte >> hash % 8 & 1))
		memory_recharge(&charged_bytes, charged_bytes + bytes);
	*byte |= (uint8_t)(1 << hash % 8);
}

bool glyph_cache_charge(const struct block_style *style, const char *words)
{
	size_t square = (size_t)(style->em * style->scale.x * style->em * style->scale.y);
	uint64_t font = digest_more(digest_bytes(style->font, strlen(style->font)), &square,
				    sizeof(square));

	charge_once(font, FONT_BYTES);
	for (; *words; words = pango.g_utf8_find_next_char(words, NULL)) {
		gunichar character = pango.g_utf8_get_char(words);

		/* A letter is about half a square, and pixman has a second copy of each. */
		charge_once(digest_more(font, &character, sizeof(character)),
			    GLYPH_BYTES + square * (character < FIRST_WIDE_CHARACTER ? 1 : 2));
	}
	return charged_bytes > CACHE_BYTES;
}

/* Fonts that have no glyphs push the others out. */
void glyph_cache_empty(void)
{
	cairo_font_face_t *face = pango.cairo_user_font_face_create();
	cairo_font_options_t *options = pango.cairo_font_options_create();

	for (int size = 1; size <= UNUSED_FONTS_KEPT; size++) {
		cairo_matrix_t matrix = {.xx = size, .yy = size};

		pango.cairo_scaled_font_destroy(
			pango.cairo_scaled_font_create(face, &matrix, &matrix, options));
	}
	pango.cairo_font_options_destroy(options);
	pango.cairo_font_face_destroy(face);
	memset(charged_set, 0, sizeof(charged_set));
	memory_recharge(&charged_bytes, 0);
}

#include "daemon/render/text/stamper.h"

#include <math.h>
#include <string.h>

#include "common/digest.h"

static uint64_t key_of(PangoFont *font, const struct block_style *style)
{
	PangoFontDescription *description = pango.pango_font_describe_with_absolute_size(font);
	char *name = pango.pango_font_description_to_string(description);
	uint64_t key = digest_bytes(name, strlen(name));

	key = digest_more(key, &style->scale, sizeof(style->scale));
	key = digest_more(key, &style->outline, sizeof(style->outline));
	key = digest_more(key, &style->generation, sizeof(style->generation));
	pango.g_free(name);
	pango.pango_font_description_free(description);
	return key;
}

/* The stamp's origin is its paper's, which lies inside the room for the outline. */
static bool draw_new(struct stamps *stamps, uint64_t key, int x, int y, PangoFont *font,
		     PangoGlyph glyph, PangoRectangle ink, const struct block_style *style)
{
	struct block block;
	struct block_paper paper =
		block_begin(&block, style, (struct spot){(float)ink.width, (float)ink.height}, 1);
	struct spot origin = {roundf((paper.origin.x - (float)ink.x) * style->scale.x),
			      roundf((paper.origin.y - (float)ink.y) * style->scale.y)};

	if (!paper.pixels)
		return false;

	cairo_t *cairo = pango_open_paper(&paper, style);
	pango.cairo_move_to(cairo, origin.x / style->scale.x, origin.y / style->scale.y);
	pango.pango_cairo_show_glyph_string(cairo, font,
					    &(PangoGlyphString){1,
								&(PangoGlyphInfo){.glyph = glyph},
								.log_clusters = &(int){0}});
	pango.cairo_destroy(cairo);

	bool added = stamps_add_new(stamps, key, x, y, &block, style, origin);
	pixman_image_unref(block.pixels);
	return added;
}

static bool add_glyph(struct stamps *stamps, PangoFont *font, uint64_t font_key,
		      const PangoGlyphInfo *info, struct spot pen, const struct block_style *style)
{
	uint64_t key = digest_more(font_key, &info->glyph, sizeof(info->glyph));
	int x = (int)lroundf((pen.x + (float)info->geometry.x_offset / PANGO_SCALE) *
			     style->scale.x);
	int y = (int)lroundf((pen.y + (float)info->geometry.y_offset / PANGO_SCALE) *
			     style->scale.y);
	PangoRectangle ink;

	pango.pango_font_get_glyph_extents(font, info->glyph, &ink, NULL);
	pango.pango_extents_to_pixels(&ink, NULL);
	if (ink.width == 0 || ink.height == 0)
		return true;
	return !info->attr.is_color && stamps->count < STAMPS_MAX &&
	       (stamps_add_kept(stamps, key, x, y) ||
		draw_new(stamps, key, x, y, font, info->glyph, ink, style));
}

bool stamper_add_line(struct stamps *stamps, PangoLayoutLine *line, struct spot pen,
		      const struct block_style *style)
{
	for (const GSList *link = line->runs; link; link = link->next) {
		const PangoGlyphItem *run = link->data;
		PangoFont *font = run->item->analysis.font;

		if (!font)
			return false;

		uint64_t font_key = key_of(font, style);
		for (int i = 0; i < run->glyphs->num_glyphs; i++) {
			const PangoGlyphInfo *info = &run->glyphs->glyphs[i];

			if (!add_glyph(stamps, font, font_key, info, pen, style))
				return false;
			pen.x += (float)info->geometry.width / PANGO_SCALE;
		}
	}
	return true;
}

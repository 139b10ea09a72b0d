#include "daemon/render/text/capitals.h"

#include <math.h>
#include <stdlib.h>

#include "daemon/memory.h"
#include "daemon/render/text/glyphs.h"

#define CAPITAL_HEIGHT 0.75F /* of the em */
#define LINE_PITCH 1.2F

struct line {
	const char *end;
	const char *next;
	float width;
};

/* As many words as fit, or of a word that is too long as many letters. */
static struct line break_line(const char *text, float height, float room)
{
	struct line at_space = {0};
	float width = 0;
	const char *end = text;

	for (; *end && *end != '\n'; end++) {
		float advance = glyph_of(*end)->advance * height;

		if (*end == ' ')
			at_space = (struct line){end, end + 1, width};
		if (width + advance > room && end > text)
			return at_space.end ? at_space : (struct line){end, end, width};
		width += advance;
	}
	return (struct line){end, end + (*end != '\0'), width};
}

struct pen {
	struct block_paper paper;
	struct spot scale;
	float height;
	uint32_t pixel;
};

static void draw_stroke(const struct pen *pen, const struct stroke *stroke, struct spot corner)
{
	float reach = greater(pen->height * GLYPH_PEN_RADIUS, 0.6F) + 0.5F;
	float length = stroke->length * pen->height;
	struct spot way = stroke->direction;
	struct spot from = {corner.x + stroke->from.x * pen->height,
			    corner.y + stroke->from.y * pen->height};
	struct spot to = {from.x + way.x * length, from.y + way.y * length};
	struct box box = box_union(box_around(from, reach, reach), box_around(to, reach, reach));
	int right = (int)lesser(box.right * pen->scale.x + 1, (float)pen->paper.columns);
	int bottom = (int)lesser(box.bottom * pen->scale.y + 1, (float)pen->paper.rows);

	for (int row = (int)greater(box.top * pen->scale.y, 0); row < bottom; row++) {
		for (int column = (int)greater(box.left * pen->scale.x, 0); column < right;
		     column++) {
			float x = ((float)column + 0.5F) / pen->scale.x - from.x;
			float y = ((float)row + 0.5F) / pen->scale.y - from.y;
			float along = between(x * way.x + y * way.y, 0, length);
			float cover = reach - hypotf(x - way.x * along, y - way.y * along);
			uint32_t alpha = (uint32_t)lroundf(between(cover, 0, 1) * 255);
			uint32_t *pixel = &pen->paper.pixels[row * pen->paper.stride + column];

			if (alpha > *pixel >> 24)
				*pixel = pixel_scale(pen->pixel, alpha);
		}
	}
}

static void draw_line(const struct pen *pen, const char *text, const char *end, struct spot corner)
{
	for (; text < end; text++) {
		const struct glyph *glyph = glyph_of(*text);

		for (size_t i = 0; i < glyph->count; i++)
			draw_stroke(pen, &glyph->strokes[i], corner);
		corner.x += glyph->advance * pen->height;
	}
}

void capitals_draw(const struct block_style *style, const char *words, struct block *block)
{
	char *spelled = memory_copy_text(words);
	float height = ceilf(style->em * CAPITAL_HEIGHT);
	float pitch = ceilf(style->em * LINE_PITCH);
	struct spot size = {0, 0};
	const char *end = spelled;

	glyphs_spell(spelled, words);
	do {
		struct line line = break_line(end, height, style->room.x);

		size = (struct spot){greater(size.x, ceilf(line.width)), size.y + pitch};
		end = line.next;
	} while (*end && size.y + pitch <= style->room.y);

	struct pen pen = {block_begin(block, style, size, 0), style->scale, height,
			  pixel_from_color(style->color | 0xff)};
	float top = pen.paper.origin.y + roundf((pitch - height) / 2);
	for (const char *text = spelled; text < end && block->pixels;) {
		struct line line = break_line(text, height, style->room.x);
		float left = pen.paper.origin.x + (size.x - line.width) * style->justify;

		draw_line(&pen, text, line.end, (struct spot){left, top});
		top += pitch;
		text = line.next;
	}
	free(spelled);
}

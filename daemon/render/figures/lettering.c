#include "daemon/render/figures/lettering.h"

#include <math.h>
#include <string.h>

#include "daemon/render/text/glyphs.h"
#include "protocol/limit.h"

/* How far a comma or a bracket reaches out of its cell, in heights. */
#define OVERHANG 0.12F

struct lettering {
	struct lettering_look look;
	float width;
	char text[];
};

static struct spot origin_of(const struct lettering *lettering)
{
	return (struct spot){lettering->look.center.x - lettering->width / 2,
			     lettering->look.center.y - lettering->look.height / 2};
}

/* Holds all that is drawn of the text from `left` to `right`, in heights from its start. */
static struct box span_box(const struct lettering *lettering, float left, float right)
{
	struct spot origin = origin_of(lettering);
	float height = lettering->look.height;
	float reach = lettering->look.outline + 1;

	return (struct box){origin.x + left * height - reach, origin.y - reach - OVERHANG * height,
			    origin.x + right * height + reach,
			    origin.y + (1 + OVERHANG) * height + reach};
}

static struct box whole_box(const void *figure)
{
	const struct lettering *lettering = figure;

	return span_box(lettering, 0, lettering->width / lettering->look.height);
}

/* As a countdown runs, it is mostly the last digit that changes. */
static void lettering_mark(struct canvas *canvas, const void *before, const void *after)
{
	const struct lettering *a = before;
	const struct lettering *b = after;

	if (a && b && memcmp(before, after, offsetof(struct lettering, text)) == 0) {
		float same = 0;

		for (size_t i = 0; a->text[i] && a->text[i] == b->text[i]; i++)
			same += glyph_of(a->text[i])->advance;
		canvas_mark(canvas, span_box(a, same, a->width / a->look.height));
		return;
	}
	if (a)
		canvas_mark(canvas, whole_box(a));
	if (b)
		canvas_mark(canvas, whole_box(b));
}

/* The strokes that reach one tile, in pixels from the text's origin. */
struct gathering {
	struct spot middle; /* of the tile, in heights, like the next */
	struct spot reach;
	float height;
	size_t count;
	struct stroke strokes[8 * GLYPH_STROKES_MAX];
};

static void gather(struct gathering *near, const struct glyph *glyph, float left)
{
	float height = near->height;

	for (size_t i = 0; i < glyph->count; i++) {
		const struct stroke *stroke = &glyph->strokes[i];
		struct spot half = {stroke->direction.x * stroke->length / 2,
				    stroke->direction.y * stroke->length / 2};
		float dx = left + stroke->from.x + half.x - near->middle.x;
		float dy = stroke->from.y + half.y - near->middle.y;

		if (fabsf(dy) > near->reach.y + fabsf(half.y) ||
		    fabsf(dx) > near->reach.x + fabsf(half.x) ||
		    near->count == ARRAY_LENGTH(near->strokes))
			continue;
		near->strokes[near->count++] =
			(struct stroke){{(left + stroke->from.x) * height, stroke->from.y * height},
					stroke->direction,
					stroke->length * height};
	}
}

static void paint_tile(struct canvas *canvas, const struct lettering *lettering,
		       const struct tile *tile)
{
	const struct lettering_look *look = &lettering->look;
	struct grid grid = canvas_grid(canvas, tile, origin_of(lettering));
	float pen = greater(look->height * GLYPH_PEN_RADIUS, 0.6F);
	float radii[2] = {pen + look->outline, pen};
	struct spot half = {grid.step_x * (TILE_WIDTH - 1) / 2,
			    grid.step_y * (TILE_HEIGHT - 1) / 2};
	struct gathering near;
	float left = 0;

	near.middle =
		(struct spot){(grid.x + half.x) / look->height, (grid.y + half.y) / look->height};
	near.reach = (struct spot){(half.x + radii[0] + 0.5F) / look->height,
				   (half.y + radii[0] + 0.5F) / look->height};
	near.height = look->height;
	near.count = 0;
	for (const char *c = lettering->text; *c && left < near.middle.x + near.reach.x; c++) {
		const struct glyph *glyph = glyph_of(*c);

		if (left + glyph->advance > near.middle.x - near.reach.x)
			gather(&near, glyph, left);
		left += glyph->advance;
	}
	if (near.count == 0)
		return;

	struct mask outer;
	struct mask inner;
	canvas->kernels->strokes(near.strokes, near.count, radii, &grid, &outer, &inner);
	canvas->kernels->paint_coat(
		canvas_open(canvas, tile),
		&(struct coat){&outer, &inner, look->outline_pixel, look->pixel});
}

static void lettering_paint(struct canvas *canvas, const void *figure)
{
	for (struct canvas_walk walk = canvas_walk(canvas, whole_box(figure)); canvas_step(&walk);)
		paint_tile(canvas, figure, &walk.tile);
}

void lettering_add(struct figures *figures, struct lettering_look look, const char *text)
{
	static const struct figure_kind kind = {lettering_mark, lettering_paint, whole_box};
	size_t size = strlen(text) + 1;
	struct lettering *lettering = figures_add(figures, &kind, sizeof(*lettering) + size);

	lettering->look = look;
	lettering->width = glyphs_width(text) * look.height;
	memcpy(lettering->text, text, size);
}

#include "daemon/render/figures/bitmap.h"

#include <string.h>

struct bitmap {
	struct spot center;
	struct spot reach;
	struct sprite *sprite;
	uintptr_t serial;
};

static struct box bitmap_bounds(const void *figure)
{
	const struct bitmap *bitmap = figure;

	return box_around(bitmap->center, bitmap->reach.x, bitmap->reach.y);
}

static void bitmap_mark(struct canvas *canvas, const void *before, const void *after)
{
	if (before)
		canvas_mark(canvas, bitmap_bounds(before));
	if (after)
		canvas_mark(canvas, bitmap_bounds(after));
}

/* The hole in a bezel, and any other tile of one colour, takes no pixels of the canvas. */
static void bitmap_paint(struct canvas *canvas, const void *figure)
{
	const struct bitmap *bitmap = figure;
	struct canvas_walk walk = canvas_walk(canvas, bitmap_bounds(bitmap));
	uint32_t pixels[TILE_AREA];

	if (!canvas_step(&walk))
		return;

	struct sprite_reader reader = sprite_open(bitmap->sprite, canvas, bitmap->center);
	do {
		if (!sprite_read_tile(&reader, canvas, &walk.tile, pixels))
			continue;
		if (memcmp(pixels, pixels + 1, sizeof(pixels) - sizeof(*pixels)) == 0)
			canvas_cover(canvas, &walk.tile, pixels[0]);
		else
			canvas->kernels->paint_image(canvas_open(canvas, &walk.tile), pixels,
						     &mask_full);
	} while (canvas_step(&walk));
	sprite_close(&reader);
}

void bitmap_add(struct figures *figures, struct sprite *sprite, struct spot center,
		struct spot scale)
{
	static const struct figure_kind kind = {bitmap_mark, bitmap_paint, bitmap_bounds};

	if (sprite->serial == 0)
		return;

	struct bitmap *bitmap = figures_add(figures, &kind, sizeof(*bitmap));
	*bitmap = (struct bitmap){
		center,
		{(float)sprite->columns / 2 / scale.x, (float)sprite->rows / 2 / scale.y},
		sprite,
		sprite->serial,
	};
}

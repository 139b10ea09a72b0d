#include "daemon/render/figures/bitmap.h"

#include <string.h>

/* Once it is painted, only the serials say which sprites it had: they may have been freed. */
struct bitmap {
	struct box bounds;
	bool clipped; /* at the left and the right of its bounds */
	struct {
		struct sprite *sprite;
		uintptr_t serial;
		struct spot center;
	} layers[2]; /* the second is fading out, if there is one */
	uint8_t mix;
	int frames[2]; /* all before them is compared as bytes */

	/* Large words have a piece for each glyph, so that those which stay are not painted again.
	 */
	int piece_count;
	struct piece {
		uint64_t key;
		struct box box;
	} pieces[];
};

static struct box bitmap_bounds(const void *figure)
{
	return ((const struct bitmap *)figure)->bounds;
}

static bool same_piece(const void *a, const void *b)
{
	return memcmp(a, b, sizeof(struct piece)) == 0;
}

static void mark_pieces_missing(struct canvas *canvas, const struct bitmap *own,
				const struct bitmap *other)
{
	for (int i = 0; i < own->piece_count; i++) {
		bool stays = false;

		for (int j = 0; !stays && j < other->piece_count; j++)
			stays = same_piece(&own->pieces[i], &other->pieces[j]);
		if (!stays)
			canvas_mark(canvas, own->pieces[i].box);
	}
}

static void bitmap_mark(struct canvas *canvas, const void *before, const void *after)
{
	const struct bitmap *a = before;
	const struct bitmap *b = after;

	if (a && b && memcmp(before, after, offsetof(struct bitmap, frames)) == 0) {
		for (int i = 0; i < 2; i++)
			if (a->frames[i] != b->frames[i])
				sprite_mark_changes(b->layers[i].sprite, canvas,
						    b->layers[i].center, a->frames[i],
						    b->frames[i]);
		return;
	}
	if (a && b && a->piece_count > 0 && b->piece_count > 0) {
		mark_pieces_missing(canvas, a, b);
		mark_pieces_missing(canvas, b, a);
		return;
	}
	if (a)
		canvas_mark(canvas, a->bounds);
	if (b)
		canvas_mark(canvas, b->bounds);
}

/* Their weights add up to one, so nothing beneath shows through two that are opaque. */
static bool read_mixed(const struct sprite_reader readers[2], const struct canvas *canvas,
		       const struct tile *tile, uint8_t mix, uint32_t pixels[TILE_AREA])
{
	uint32_t leaving[TILE_AREA];

	if (!sprite_read_tile(&readers[0], canvas, tile, pixels))
		memset(pixels, 0, sizeof(leaving));
	if (!sprite_read_tile(&readers[1], canvas, tile, leaving))
		memset(leaving, 0, sizeof(leaving));

	uint8_t *out = (uint8_t *)pixels;
	const uint8_t *in = (const uint8_t *)leaving;
	for (size_t i = 0; i < sizeof(leaving); i++) {
		uint16_t sum = (uint16_t)(out[i] * mix + in[i] * (255 - mix) + 128);

		out[i] = (uint8_t)((uint16_t)(sum + (sum >> 8)) >> 8);
	}
	return true;
}

static void clip(const struct canvas *canvas, const struct tile *tile, struct box bounds,
		 uint32_t pixels[TILE_AREA])
{
	for (int x = 0; x < TILE_WIDTH; x++) {
		float middle = ((float)(tile->column * TILE_WIDTH + x) + 0.5F) / canvas->scale.x;

		for (int y = 0; (middle < bounds.left || middle > bounds.right) && y < TILE_HEIGHT;
		     y++)
			pixels[y * TILE_WIDTH + x] = 0;
	}
}

/* The hole in a bezel, and any other tile of one colour, takes no pixels of the canvas. */
static void bitmap_paint(struct canvas *canvas, const void *figure)
{
	const struct bitmap *bitmap = figure;
	struct canvas_walk walk = canvas_walk(canvas, bitmap->bounds);
	struct sprite_reader readers[2] = {0};
	uint32_t pixels[TILE_AREA];

	if (!canvas_step(&walk))
		return;
	for (int i = 0; i < 2; i++)
		if (bitmap->layers[i].sprite)
			readers[i] = sprite_open(bitmap->layers[i].sprite, canvas,
						 bitmap->layers[i].center, bitmap->frames[i]);
	do {
		if (bitmap->mix == 255
			    ? !sprite_read_tile(&readers[0], canvas, &walk.tile, pixels)
			    : !read_mixed(readers, canvas, &walk.tile, bitmap->mix, pixels))
			continue;
		if (bitmap->clipped)
			clip(canvas, &walk.tile, bitmap->bounds, pixels);
		if (memcmp(pixels, pixels + 1, sizeof(pixels) - sizeof(*pixels)) == 0)
			canvas_cover(canvas, &walk.tile, pixels[0]);
		else
			canvas->kernels->paint_image(canvas_open(canvas, &walk.tile), pixels,
						     &mask_full);
	} while (canvas_step(&walk));
	sprite_close(&readers[0]);
	sprite_close(&readers[1]);
}

static const struct figure_kind kind = {bitmap_mark, bitmap_paint, bitmap_bounds};

static bool shows_something(struct bitmap_layer layer)
{
	return layer.sprite && layer.sprite->serial != 0;
}

static void add_layer(struct bitmap *bitmap, int index, struct bitmap_layer layer,
		      struct spot scale)
{
	if (!shows_something(layer))
		return;

	struct box box = box_around(layer.center, (float)layer.sprite->columns / 2 / scale.x,
				    (float)layer.sprite->rows / 2 / scale.y);
	bitmap->bounds = bitmap->layers[0].sprite ? box_union(bitmap->bounds, box) : box;
	bitmap->layers[index].sprite = layer.sprite;
	bitmap->layers[index].serial = layer.sprite->serial;
	bitmap->layers[index].center = layer.center;
	bitmap->frames[index] = layer.frame;
}

static void add_pieces(struct bitmap *bitmap, struct bitmap_layer layer, struct spot scale)
{
	const struct stamps *stamps = layer.sprite->stamps;
	struct spot origin = sprite_origin(layer.sprite, layer.center, scale);
	uint64_t colors = (uint64_t)stamps->ink[255] << 32 | stamps->outline[255];

	for (int i = 0; i < stamps->count; i++) {
		struct tile_box box = stamps->items[i].box;

		bitmap->pieces[bitmap->piece_count++] =
			(struct piece){stamps->items[i].stamp->key ^ colors,
				       {(origin.x + (float)box.left) / scale.x,
					(origin.y + (float)box.top) / scale.y,
					(origin.x + (float)box.right) / scale.x,
					(origin.y + (float)box.bottom) / scale.y}};
		bitmap->bounds = box_union(bitmap->bounds, bitmap->pieces[i].box);
	}
}

void bitmap_add_mixed(struct figures *figures, struct bitmap_layer from, struct bitmap_layer to,
		      uint8_t mix, struct spot scale)
{
	if (!shows_something(from) && !shows_something(to))
		return;

	size_t pieces = to.sprite && to.sprite->stamps ? (size_t)to.sprite->stamps->count : 0;
	struct bitmap *bitmap =
		figures_add(figures, &kind, sizeof(*bitmap) + pieces * sizeof(struct piece));
	bitmap->mix = mix;
	add_layer(bitmap, 0, to, scale);
	add_layer(bitmap, 1, from, scale);
	if (pieces > 0)
		add_pieces(bitmap, to, scale);
}

void bitmap_add_clipped(struct figures *figures, struct sprite *sprite, struct spot center,
			struct box window, struct spot scale)
{
	struct bitmap *bitmap = figures_add(figures, &kind, sizeof(*bitmap));

	bitmap->mix = 255;
	bitmap->clipped = true;
	add_layer(bitmap, 0, (struct bitmap_layer){sprite, center, 0}, scale);
	bitmap->bounds.left = window.left;
	bitmap->bounds.right = window.right;
}

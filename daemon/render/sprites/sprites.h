/*
 * Icons and labels, kept at the size that they are drawn. Only one is needed at a time, so under a
 * budget their pixels can be dropped at any moment and made again.
 */
#pragma once

#include "daemon/render/raster/canvas.h"
#include "daemon/scene/image.h"

/* The members are the cache's own, but for the first three. */
struct sprite {
	uintptr_t serial;
	struct spot size; /* of a label, on the screen; zero if no font can be had */
	bool pending;     /* a label that is not drawn yet: look it up again later */

	struct sprites *sprites;
	struct sprite *next;
	uint64_t used_in;
	pixman_image_t *pixels;
	const struct image *image; /* as of the last look-up; NULL for a label */
	struct sprite_key {
		uint64_t image_serial;
		struct spot scale;
		struct spot limit;
		int64_t font_size;
	} key;
	char text[];
};

struct sprites *sprites_create(void);
void sprites_destroy(struct sprites *sprites);

/* The largest copy that fits in `limit`, for a canvas of this scale. */
struct sprite *sprites_icon(struct sprites *sprites, const struct image *image, struct spot limit,
			    struct spot scale);

/* How long the look-ups from now on may wait for labels, in all; or NEVER. */
void sprites_set_patience(struct sprites *sprites, int64_t patience_ns);

/* White text, shrunk if it is larger than `limit`. */
struct sprite *sprites_label(struct sprites *sprites, const char *text, int font_size,
			     struct spot limit, struct spot scale);

/* Frees those that have not been looked up since the last sweep. */
void sprites_sweep(struct sprites *sprites);

/* Copies what a sprite centred on `center` puts in a tile, unless that is nothing. */
bool sprite_read_tile(struct sprite *sprite, const struct canvas *canvas, struct spot center,
		      const struct tile *tile, uint32_t pixels[TILE_AREA]);

/*
 * Words, pictures and icons, kept as pixels at the size that they are drawn.
 *
 * A sprite belongs to one subject, and is made again only when what it is asked to show changes.
 * Slow work is done by a worker; until that is done, the sprite shows what it showed before. Only
 * one sprite is read at a time, so under the budget the others' pixels can be dropped at any
 * moment.
 */
#pragma once

#include <sys/queue.h>

#include "daemon/render/raster/canvas.h"
#include "daemon/render/sprites/scaling.h"
#include "daemon/render/text/block.h"

/* Straight RGBA, which must stay valid from its look-up until the frame is painted. */
struct sprite_source {
	uint64_t serial; /* changes with the pixels */
	const uint8_t *rgba;
	int width;
	int height;
};

/* The members are the cache's own, but for the first four. */
struct sprite {
	uintptr_t serial; /* changes with its pixels; 0 while it has had none */
	struct spot size; /* of its lines of words, on the screen */
	int columns;
	int rows;

	struct sprites *sprites;
	struct sprite *next;     /* in its bucket */
	TAILQ_ENTRY(sprite) age; /* the one that was read longest ago is first */
	uint64_t used_in;
	struct sprite_key {
		uint64_t subject;
		struct spot variant;
		struct spot scale;
	} key;
	bool pending; /* it does not yet show what follows */
	char *words;  /* NULL for a picture */
	struct block_style style;
	struct sprite_source source;
	struct scaling scaling;
	pixman_image_t *pixels; /* NULL if they were dropped, or are the source's own */
};

struct sprites *sprites_create(void);
void sprites_destroy(struct sprites *sprites);

/* The next look-ups are for this screen, and may wait for workers this long in all, or NEVER. */
void sprites_begin(struct sprites *sprites, const struct screen *screen, int64_t patience_ns);

/* Whether a look-up since then gave a sprite that was not up to date. */
bool sprites_are_late(const struct sprites *sprites);

/* One subject may have several, of different `variant`. The style's scale is filled in. */
struct sprite *sprites_words(struct sprites *sprites, uint64_t subject, float variant,
			     struct block_style style, const char *words);

struct sprite *sprites_picture(struct sprites *sprites, uint64_t subject,
			       const struct sprite_source *source, const struct scaling *scaling);

/* The largest copy that fits in `limit`. All who ask for the same share it. */
struct sprite *sprites_icon(struct sprites *sprites, const struct sprite_source *source,
			    struct spot limit);

/* Spares a subject's sprites from the next sweep. */
void sprites_keep(struct sprites *sprites, uint64_t subject);

/* Frees those that have not been looked up since the last sweep. */
void sprites_sweep(struct sprites *sprites);

/* Has the fonts loaded off this thread, and says whether they are ready. */
bool sprites_load_fonts(struct sprites *sprites);
bool sprites_are_loading_fonts(const struct sprites *sprites);

/* Copies what a sprite centred on `center` puts in a tile, unless that is nothing. */
bool sprite_read_tile(struct sprite *sprite, const struct canvas *canvas, struct spot center,
		      const struct tile *tile, uint32_t pixels[TILE_AREA]);

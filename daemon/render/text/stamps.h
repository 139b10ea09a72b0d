/*
 * Large words as a list of glyphs, each drawn and outlined once and then kept. When a clock ticks,
 * nothing is drawn again but the tiles of the digit that has changed. Any thread may call.
 */
#pragma once

#include <sys/queue.h>

#include "daemon/render/raster/tile-set.h"
#include "daemon/render/text/block.h"

#define STAMPS_MAX 64

struct stamp {
	uint64_t key; /* stands for its font, glyph, scale and outline */
	int columns;
	int rows;
	int left; /* from the glyph's origin */
	int top;

	/* The rest is private. */
	size_t holders;
	TAILQ_ENTRY(stamp) link;
	uint8_t coverage[]; /* of the ink, and then of the ink with its outline */
};

struct stamps {
	int count;
	struct stamping {
		struct stamp *stamp;
		struct tile_box box; /* in the block's pixels */
	} items[STAMPS_MAX];
	uint32_t ink[256]; /* the pixel for each coverage */
	uint32_t outline[256];
};

struct stamps *stamps_create(const struct block_style *style);
void stamps_destroy(struct stamps *stamps);

/* Adds a stamp that is kept, with its origin on this pixel. False if there is none by that key. */
bool stamps_add_kept(struct stamps *stamps, uint64_t key, int x, int y);

/* The same for a new one, from a block of one glyph with that `origin`. False if there is no room
 * for it. */
bool stamps_add_new(struct stamps *stamps, uint64_t key, int x, int y, const struct block *glyph,
		    const struct block_style *style, struct spot origin);

/* Writes an area of the block, which is the size of a tile, unless it is clear. */
bool stamps_read_tile(const struct stamps *stamps, int left, int top, uint32_t *pixels);

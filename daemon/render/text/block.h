/* A block of words: how it is to be set, and the pixels that come of it. */
#pragma once

#include <pixman.h>

#include "daemon/render/raster/geometry.h"
#include "protocol/limit.h"

/* Lengths are the screen's. It has no padding, since it is compared as bytes. */
struct block_style {
	float em;
	struct spot room; /* lines wrap at its width, and those below it are left out */
	float justify;    /* 0 for left, 0.5 for centre, 1 for right */
	float outline;
	uint32_t color;
	uint32_t outline_color;
	uint32_t generation;                     /* of the installed fonts */
	struct spot scale;                       /* of the canvas that it is for */
	char font[LIMIT_FONT_BYTES / 4 * 4 + 4]; /* empty for the default; zeroes to its end */
};

struct block {
	struct spot size;       /* of its lines, on the screen */
	pixman_image_t *pixels; /* centred on them, with a margin for marks and the outline */
	int columns;            /* of the pixels, also if those are NULL for want of memory */
	int rows;
	struct stamps *stamps; /* in place of pixels, or NULL */
};

/* The part of a block's pixels that may be drawn in. The rest is left for the outline. */
struct block_paper {
	uint32_t *pixels;
	int columns;
	int rows;
	int stride;
	struct spot origin; /* the top left of the lines, in the screen's lengths from `pixels` */
};

/* Sizes a block as the next call does, but gives it no pixels. */
struct block_paper block_measure(struct block *block, const struct block_style *style,
				 struct spot size, float overhang);

/*
 * Makes a clear block for lines of this size, whose ink may reach `overhang` beyond them. Without
 * memory, neither has pixels.
 */
struct block_paper block_begin(struct block *block, const struct block_style *style,
			       struct spot size, float overhang);

/* The coverage of what was drawn and its outline, a byte for each pixel. The caller frees it. */
uint8_t *block_dilate(const struct block *block, const struct block_style *style);

/* Gives what was drawn its translucency, and puts the outline round it. */
void block_end(struct block *block, const struct block_style *style);

/*
 * The inner loops. Each works on one tile, and either finds how much of each pixel a shape covers
 * or paints through such masks. All the sets give the same results, bit for bit.
 */
#pragma once

#include <stddef.h>

#include "daemon/render/raster/geometry.h"

/* A row of a tile is one cache line of the screen's memory. */
#define TILE_WIDTH 16
#define TILE_HEIGHT 8
#define TILE_AREA (TILE_WIDTH * TILE_HEIGHT)

/* From 0 to 1 for each pixel. */
struct mask {
	_Alignas(32) float at[TILE_AREA];
};

extern const struct mask mask_full;
extern const struct mask mask_empty;

enum cover {
	COVER_NONE,
	COVER_PART,
	COVER_ALL
};

/* A mask's values are rounded to 256ths when they are painted. */
static inline enum cover cover_between(float least, float most)
{
	if (most < 0.49F / 256)
		return COVER_NONE;
	return least > 255.51F / 256 ? COVER_ALL : COVER_PART;
}

/* Where the centres of a tile's pixels lie, in the coordinates of a shape. */
struct grid {
	float x;
	float y;
	float step_x;
	float step_y;
};

/*
 * At distance d from its centre, a disc of radius r covers 1/2 + (r^2 - d^2) / 2r of a pixel. That
 * is the signed distance to first order, has exactly the disc's area, and takes no square root.
 */
struct falloff {
	float peak;
	float slope; /* per unit of d^2 */
};

#define DISCS_MAX 256

struct disc {
	struct spot center;
	struct falloff outer;
	struct falloff inner;
};

/* A box with round corners about the origin, which may be stretched and may be hollow. */
struct contour {
	float half_width;
	float half_height;
	float radius;
	float thickness;    /* of its wall, or 0 if it is solid */
	struct spot shrink; /* takes the screen to the box; an ellipse is a circle, shrunk */
};

/* Covers x * normal.x + y * normal.y + offset of a pixel, clamped. */
struct half_plane {
	struct spot normal;
	float offset;
};

/* What two half-planes share or, if `inverted`, all else. */
struct cut {
	struct half_plane sides[2];
	bool narrow; /* the sides face each other, so both can cross one pixel */
	bool inverted;
};

struct stroke {
	struct spot from;
	struct spot direction; /* of length 1 */
	float length;
};

/* An edge of a polygon, from left to right, in pixels from a tile's top left corner. */
struct edge {
	struct spot from;
	float end_x;
	float slope;
	float sign; /* 1 or -1, by the way that the outline runs */
};

/* A level edge is spread over this much height, which spares it a case of its own. */
#define EDGE_THICKNESS (1.0F / 256)

/* How much edges change the coverage of each pixel of a tile and, last, of all below the tile. */
struct cells {
	float at[TILE_AREA + TILE_WIDTH];
};

/* Two nested shapes, each with its pixel. The inner replaces the outer, so nothing blends twice. */
struct coat {
	const struct mask *outer;
	const struct mask *inner;
	uint32_t outer_pixel;
	uint32_t inner_pixel;
};

/*
 * From one pixel to another. The share of `to` is offset + slope . (x, y) or, if it is radial,
 * offset * (1 - r)^2, where r is the length of (x, y) once each is multiplied by its slope.
 */
struct gradient {
	uint32_t from;
	uint32_t to;
	struct spot slope;
	float offset;
	uint32_t radial;
};

/* A tile's pixels. Unless `blend` is set, what they hold is stale, and counts as clear. */
struct paint_target {
	uint32_t *pixels;
	bool blend;
};

/* Stands for a tile of many colours. No premultiplied pixel looks like this. */
#define TILE_DETAILED 0x00ffffffU

struct tile_state {
	uint32_t shown;
	uint32_t next; /* what has been painted so far; 0 between frames */
	uint32_t
		block; /* of the pool, from 1, or 0; between frames, only a detailed tile has one */
};

struct kernels {
	const char *name;
	void (*discs)(const struct disc *discs, size_t count, const struct grid *grid,
		      struct mask *outer, struct mask *inner);
	void (*contour)(const struct contour *contour, const struct grid *grid, struct mask *out);
	void (*cut)(const struct cut *cut, const struct grid *grid, const struct mask *in,
		    struct mask *out);
	/* `radii` are the outer's and the inner's. */
	void (*strokes)(const struct stroke *strokes, size_t count, const float radii[2],
			const struct grid *grid, struct mask *outer, struct mask *inner);
	/* Adds what of an edge lies in the tile's rows and, if asked, above them. */
	void (*edge)(const struct edge *edge, bool from_above, const struct cells *in,
		     struct cells *out);
	/* `carry` is each column's coverage above the tile, and becomes that below it. */
	enum cover (*resolve)(const struct cells *cells, float *carry, struct mask *out);
	void (*fill)(uint32_t *tile, uint32_t pixel);
	/* Writes a run of settled tiles into a larger picture. */
	void (*show)(const struct tile_state *states, int count, const uint32_t *blocks,
		     uint32_t *out, ptrdiff_t stride);
	void (*paint_flat)(struct paint_target target, uint32_t pixel, const struct mask *mask);
	/* These two are quicker than making the mask and then painting it flat. */
	void (*paint_cut)(struct paint_target target, uint32_t pixel, const struct cut *cut,
			  const struct grid *grid);
	void (*paint_contour)(struct paint_target target, uint32_t pixel,
			      const struct contour *contour, const struct grid *grid);
	void (*paint_coat)(struct paint_target target, const struct coat *coat);
	void (*paint_image)(struct paint_target target, const uint32_t *image,
			    const struct mask *mask);
	/* No pixel takes a smaller share of the gradient's `to` than `least` gives it. */
	void (*paint_gradient)(struct paint_target target, const struct gradient *gradient,
			       const struct grid *grid, const struct mask *mask,
			       const struct mask *least);
	/* Turns a tile of straight R, G, B and A bytes into pixels. */
	void (*premultiply)(uint32_t *tile);
};

/* The sets that this processor can run, fastest first; NULL past the end. */
const struct kernels *kernels_available(size_t index);

extern const struct kernels kernels_generic;
extern const struct kernels kernels_128_bit;
extern const struct kernels kernels_avx2;

/*
 * The inner loops. Each works on one tile, and either finds how much of each pixel a shape covers
 * or paints through such masks. All the sets give the same results, bit for bit.
 */
#pragma once

#include <stddef.h>

#include "daemon/render/geometry.h"

/* A row of a tile is one cache line. */
#define TILE_WIDTH 16
#define TILE_HEIGHT 8
#define TILE_AREA (TILE_WIDTH * TILE_HEIGHT)

/* From 0 to 1 for each pixel. */
struct mask {
	_Alignas(32) float at[TILE_AREA];
};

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
	struct spot step;
	float inverse_square; /* 1 / |step|^2, or 0 for a dot */
};

/* Two nested shapes, each with its pixel. The inner replaces the outer, so nothing blends twice. */
struct coat {
	const struct mask *outer;
	const struct mask *inner;
	uint32_t outer_pixel;
	uint32_t inner_pixel;
};

/* A tile of the frame. Unless `blend` is set, what it holds is stale, and counts as clear. */
struct target {
	uint32_t *pixels;
	int stride;
	bool blend;
};

struct kernels {
	const char *name;
	void (*discs)(const struct disc *discs, size_t count, struct grid grid, struct mask *outer,
		      struct mask *inner);
	void (*contour)(const struct contour *contour, struct grid grid, struct mask *out);
	void (*cut)(const struct cut *cut, struct grid grid, const struct mask *in,
		    struct mask *out);
	/* `radii` are the outer's and the inner's. */
	void (*strokes)(const struct stroke *strokes, size_t count, const float radii[2],
			struct grid grid, struct mask *outer, struct mask *inner);
	/* Sums changes of coverage down each column, from `carry` on. There is one row to spare. */
	void (*accumulate)(const float *changes, float *carry, struct mask *out);
	void (*fill)(struct target target, uint32_t pixel);
	void (*paint)(struct target target, const struct coat *coat);
	void (*paint_image)(struct target target, const uint32_t *image, const struct mask *mask);
};

extern const struct kernels kernels_scalar;

/* The sets that this processor can run, fastest first and scalar last; NULL past the end. */
const struct kernels *kernels_available(size_t index);

extern const struct kernels kernels_128_bit;
extern const struct kernels kernels_avx2;

/*
 * The inner loops. Each works on one tile or one row of them, and either finds how much of each
 * pixel a shape covers or paints through such masks. All the sets give the same results, bit for
 * bit.
 */
#pragma once

#include <stddef.h>

#include "daemon/render/raster/geometry.h"

/* A row of a tile is one cache line of the screen's memory. */
#define TILE_WIDTH 16
#define TILE_HEIGHT 8
#define TILE_AREA (TILE_WIDTH * TILE_HEIGHT)

/* From 0 to 1 for each pixel. It is rounded to 256ths when it is painted. */
struct mask {
	_Alignas(32) float at[TILE_AREA];
};

/* The same from 0 to 256, in half the room. Each set of kernels has its own order for the pixels.
 */
struct weights {
	_Alignas(32) int16_t at[TILE_AREA];
};

extern const struct mask mask_full;
extern const struct weights weights_full;

enum cover {
	COVER_NONE,
	COVER_PART,
	COVER_ALL
};

/* A bit for each tile, from the lowest. */
struct tile_span {
	uint64_t some;
	uint64_t all;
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

/* Columns of pixels. Both ends are inside it. */
struct column_span {
	int first;
	int last;
};

/* An edge of a polygon within a row of tiles, in pixels from that row's top left corner. */
struct edge {
	struct spot upper; /* its end */
	float lower_x;
	float way;       /* 1 if it falls to the right, or else -1 */
	float steepness; /* down, for each pixel across */
	float sign;      /* 1 or -1, by the way that the outline runs */
	float spread;    /* sign / steepness */
	struct column_span span;
};

/* The columns of a row of tiles in which a stroke may be near enough to matter. */
struct nearby {
	struct stroke stroke;
	struct column_span span;
};

/* How much edges change the coverage of each pixel of a tile and, last, of all below the tile. */
struct cells {
	float at[TILE_AREA + TILE_WIDTH];
};

/* The square of each pixel's distance from the nearest edge. */
struct distances {
	float at[TILE_AREA];
};

/* No distance is taken for more than this. It is beyond any rim, and in 256ths it fits 15 bits. */
#define DISTANCE_FAR 127.0F

/* Two nested shapes, each with its pixel. The inner replaces the outer, so nothing blends twice. */
struct coat {
	const struct mask *outer;
	const struct mask *inner;
	uint32_t outer_pixel;
	uint32_t inner_pixel;
};

/* From one pixel to another. The share of `to` is offset + slope . (x, y). */
struct gradient {
	uint32_t from;
	uint32_t to;
	struct spot slope;
	float offset;
};

/*
 * Light on a polygon. Its share is `glow` * (1 - r)^2, where r runs from 0 at the glow's centre to
 * 1 at its end. It is full within `rim` of an edge, and within `line` of one, black is laid over
 * it.
 */
struct light {
	uint32_t pixel;
	uint32_t lit_pixel; /* no channel of it is less than the other's */
	uint32_t line_alpha;
	float line;
	float rim;
	float glow;
};

/* What each column and each row of a tile adds to the square of that r. */
struct glow_terms {
	const float *by_column;
	float by_row[TILE_HEIGHT];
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
	/* These two work on a row of tiles. */
	void (*edges)(const struct edge *edges, size_t count, struct cells *tiles);
	void (*approach)(const struct nearby *strokes, size_t count, const struct grid *grid,
			 struct distances *tiles);
	/* Makes the distances far again, in the tiles whose bits are set. */
	void (*forget)(struct distances *tiles, uint64_t which);
	/* Empties those tiles' cells. `carry` is each column's coverage above the row, then below
	 * it. */
	struct tile_span (*resolve)(struct cells *tiles, uint64_t which, float *carry,
				    struct weights *out);
	void (*fill)(uint32_t *tile, uint32_t pixel);
	/* Writes a run of settled tiles into a larger picture. */
	void (*show)(const struct tile_state *states, int count, const uint32_t *blocks,
		     uint32_t *out, ptrdiff_t stride);
	void (*paint_flat)(struct paint_target target, uint32_t pixel, const struct mask *mask);
	void (*paint_weights)(struct paint_target target, uint32_t pixel,
			      const struct weights *weights);
	/* These two are quicker than making the mask and then painting it flat. */
	void (*paint_cut)(struct paint_target target, uint32_t pixel, const struct cut *cut,
			  const struct grid *grid);
	void (*paint_contour)(struct paint_target target, uint32_t pixel,
			      const struct contour *contour, const struct grid *grid);
	void (*paint_coat)(struct paint_target target, const struct coat *coat);
	void (*paint_image)(struct paint_target target, const uint32_t *image,
			    const struct mask *mask);
	void (*paint_gradient)(struct paint_target target, const struct gradient *gradient,
			       const struct grid *grid, const struct mask *mask);
	/*
	 * `glow` may be NULL. So may `distances`, if the weights are full; or else it forgets them.
	 */
	void (*paint_light)(struct paint_target target, const struct light *light,
			    const struct glow_terms *glow, const struct weights *weights,
			    struct distances *distances);
	/* Turns a tile of straight R, G, B and A bytes into pixels. */
	void (*premultiply)(uint32_t *tile);
};

/* The sets that this processor can run, fastest first; NULL past the end. */
const struct kernels *kernels_available(size_t index);

extern const struct kernels kernels_generic;
extern const struct kernels kernels_128_bit;
extern const struct kernels kernels_avx2;

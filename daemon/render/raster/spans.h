/*
 * Which tiles of a row a shape covers, 64 at a time and without visiting them. A guide is made
 * once, from the grid of the first of the 64 columns, and then gives the span at any height.
 */
#pragma once

#include <math.h>

#include "daemon/render/raster/kernels.h"

/* Coverage this near to 0 or 1 is painted as that, so an edge on a tile's border crosses neither.
 */
#define SPAN_SLACK (1.0F / 4096)

static inline enum cover span_cover(struct tile_span span, int index)
{
	if (span.all >> index & 1)
		return COVER_ALL;
	return span.some >> index & 1 ? COVER_PART : COVER_NONE;
}

/* The tiles whose index is above a number. */
static inline uint64_t span_beyond(float index)
{
	int first = (int)between(index + 1, 0, 64);

	return first == 64 ? 0 : UINT64_MAX << first;
}

struct contour_guide {
	struct contour contour;
	float height;       /* from a tile's first row of pixels to its last */
	float tiles_across; /* for each unit of the shrunk shape */
	float by_first;     /* the index of a tile whose first column is at the shape's centre */
	float by_last;
};

static inline struct contour_guide contour_guide(const struct contour *contour,
						 const struct grid *grid)
{
	float pitch = TILE_WIDTH * grid->step_x;

	return (struct contour_guide){*contour, (TILE_HEIGHT - 1) * grid->step_y,
				      1 / (pitch * contour->shrink.x), -grid->x / pitch,
				      -(grid->x + pitch - grid->step_x) / pitch};
}

/* How many tiles to either side the solid shape, grown by `level`, reaches at a height. */
static inline float contour_reach(const struct contour_guide *guide, float y, float level)
{
	const struct contour *contour = &guide->contour;
	float radius = contour->radius + level;
	float rise = y * contour->shrink.y - (contour->half_height - contour->radius);

	if (rise > radius)
		return -INFINITY;
	if (rise > 0 && contour->radius > 0)
		radius = sqrtf(radius * radius - rise * rise);
	return (contour->half_width - contour->radius + radius) * guide->tiles_across;
}

/* Of the solid shape whose edge lies `inset` within the contour's. */
static inline struct tile_span solid_span(const struct contour_guide *guide, float top, float inset)
{
	float bottom = top + guide->height;
	float some =
		contour_reach(guide, greater(greater(top, -bottom), 0), 0.5F - SPAN_SLACK - inset);
	float all = contour_reach(guide, greater(-top, bottom), SPAN_SLACK - 0.5F - inset);

	return (struct tile_span){
		span_beyond(guide->by_last - some) & ~span_beyond(guide->by_first + some),
		span_beyond(guide->by_first - all) & ~span_beyond(guide->by_last + all)};
}

static inline struct tile_span contour_span(const struct contour_guide *guide, float top)
{
	struct tile_span outer = solid_span(guide, top, 0);

	if (guide->contour.thickness <= 0)
		return outer;

	struct tile_span hole = solid_span(guide, top, guide->contour.thickness);
	return (struct tile_span){outer.some & ~hole.all, outer.all & ~hole.some};
}

struct cut_guide {
	struct side_guide {
		float lack_of_some; /* the coverage that the first tile would have to gain, at y = 0
				     */
		float lack_of_all;
		float gain_by_y;
		float tiles_per_gain;
		uint64_t flip; /* all ones if the side faces left */
	} sides[2];
	bool inverted;
};

static inline struct side_guide side_guide(struct half_plane side, const struct grid *grid)
{
	float first = side.offset + grid->x * side.normal.x;
	float across = (TILE_WIDTH - 1) * grid->step_x * side.normal.x;
	float down = (TILE_HEIGHT - 1) * grid->step_y * side.normal.y;
	float gain = TILE_WIDTH * grid->step_x * side.normal.x;

	/* A level side is tilted by next to nothing, which spares it a case of its own. */
	if (fabsf(gain) < 1e-12F)
		gain = 1e-12F;
	return (struct side_guide){SPAN_SLACK - (first + greater(across, 0) + greater(down, 0)),
				   1 - SPAN_SLACK - (first + lesser(across, 0) + lesser(down, 0)),
				   side.normal.y, 1 / gain, gain < 0 ? UINT64_MAX : 0};
}

static inline struct cut_guide cut_guide(const struct cut *cut, const struct grid *grid)
{
	return (struct cut_guide){
		{side_guide(cut->sides[0], grid), side_guide(cut->sides[1], grid)}, cut->inverted};
}

static inline struct tile_span side_span(const struct side_guide *side, float top)
{
	float gain = top * side->gain_by_y;

	return (struct tile_span){
		span_beyond((side->lack_of_some - gain) * side->tiles_per_gain) ^ side->flip,
		span_beyond((side->lack_of_all - gain) * side->tiles_per_gain) ^ side->flip};
}

static inline struct tile_span cut_span(const struct cut_guide *guide, float top)
{
	struct tile_span a = side_span(&guide->sides[0], top);
	struct tile_span b = side_span(&guide->sides[1], top);
	struct tile_span both = {a.some & b.some, a.all & b.all};

	return guide->inverted ? (struct tile_span){~both.all, ~both.some} : both;
}

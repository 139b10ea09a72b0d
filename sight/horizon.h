/*
 * The nearest wall in each direction of a wedge that lies within one quadrant.
 *
 * With the eye at the origin and the quadrant turned so that x and y are positive, a point's
 * `slant` is y / (x + y), from 0 to 1, and its `nearness` is 1 / (x + y). Along a straight wall,
 * nearness is linear in slant. So the horizon is the upper envelope of line segments, and walls
 * that cross or overlap need no preparing. Walls that share an end get the very same slant for it,
 * so nothing shows through a joint.
 */
#pragma once

#include "sight/index/tree.h"

/* Past this many spans the wedge is narrowed, which keeps insertion cheap on any map. */
#define SIGHT_HORIZON_SPANS 96

/* A wall, or the part of it that lies in the quadrant. With no wall, all is zero. */
struct sight_stretch {
	double start;
	double end;
	double start_weight; /* the nearness at each end, divided by end - start */
	double end_weight;
	const struct sight_wall *wall;
};

/* Span i runs from slant edges[i] to edges[i + 1]. One wall can cut every span in three. */
struct sight_horizon {
	size_t count;
	double edges[3 * SIGHT_HORIZON_SPANS + 1];
	struct sight_stretch spans[3 * SIGHT_HORIZON_SPANS];
};

/* Both terms are positive, so this is accurate even for a wall that grazes the eye. */
static inline double sight_stretch_nearness(const struct sight_stretch *stretch, double slant)
{
	return stretch->start_weight * (stretch->end - slant) +
	       stretch->end_weight * (slant - stretch->start);
}

static inline double sight_horizon_end(const struct sight_horizon *horizon)
{
	return horizon->edges[horizon->count];
}

void sight_horizon_init(struct sight_horizon *horizon, double start, double end);

/* May bring the horizon's end forward: the rest of the wedge must then be done afresh. */
void sight_horizon_insert(struct sight_horizon *horizon, const struct sight_stretch *stretch);

/* Whether all between two slants that is no nearer than `nearness` is hidden, or off the wedge. */
bool sight_horizon_hides(const struct sight_horizon *horizon, double start, double end,
			 double nearness);

/* How a node's children look from the eye, with room for rounding. */
struct sight_outlook {
	float start[SIGHT_FANOUT]; /* the slants of each one's box */
	float end[SIGHT_FANOUT];
	float depth[SIGHT_FANOUT]; /* the least x + y in it */
};

/* A bit for each child of which something may show between two slants. */
unsigned sight_horizon_may_show(const struct sight_horizon *horizon, double start, double end,
				const struct sight_outlook *outlook);

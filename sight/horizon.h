/*
 * The nearest wall in each direction of a wedge that lies within one quadrant.
 *
 * With the eye at the origin and the quadrant turned so that x and y are positive, a point's
 * `slant` is y / (x + y), from 0 to 1, and its `nearness` is 1 / (x + y). Along a straight wall,
 * nearness is linear in slant. So the horizon is the upper envelope of line segments, and walls
 * that cross or overlap need no preparing. Walls that share an end get the very same slant for it,
 * so nothing shows through a joint.
 *
 * Its spans are a linked list, so that none is ever moved. Each also has its bounds in arrays of
 * floats, in which the few that matter to a box are found several at a time, with no search.
 */
#pragma once

#include "sight/index/tree.h"

/* Past this many spans the wedge is narrowed, which keeps insertion cheap on any map. */
#define SIGHT_HORIZON_SPANS 128

/* One wall can cut every span in two, and those at its ends in three. */
#define SIGHT_HORIZON_SLOTS (2 * SIGHT_HORIZON_SPANS + 16)

/* A value for each end of something, worked on at once. */
typedef double sight_pair __attribute__((vector_size(2 * sizeof(double)), aligned(sizeof(double))));

/* A wall, or the part of it that lies in the quadrant. With no wall, all is zero. */
struct sight_stretch {
	double start;
	double end;
	double start_weight; /* the nearness at each end, divided by end - start */
	double end_weight;
	const struct sight_wall *wall;
};

/* The slants between which one stretch is the nearest. */
struct sight_span {
	struct sight_stretch stretch;
	double start;
	double end;
	struct sight_span *next;
};

struct sight_horizon {
	double end;
	size_t count;      /* of spans in the list, which begins at slot 0 */
	size_t slot_count; /* that have been used */
	struct sight_span *unused;
	float starts[SIGHT_HORIZON_SLOTS];
	float ends[SIGHT_HORIZON_SLOTS];
	float least_nearness[SIGHT_HORIZON_SLOTS];
	struct sight_span spans[SIGHT_HORIZON_SLOTS];
};

/* Both terms are positive, so this is accurate even for a wall that grazes the eye. */
static inline sight_pair sight_stretch_nearness(const struct sight_stretch *stretch,
						sight_pair slants)
{
	return stretch->start_weight * (stretch->end - slants) +
	       stretch->end_weight * (slants - stretch->start);
}

/* How a box looks from the eye, with room for rounding: its slants, and its nearest point. */
struct sight_bounds {
	float start;
	float end;
	float nearness;
};

/* The same for each child of a node. */
struct sight_outlook {
	float start[SIGHT_FANOUT];
	float end[SIGHT_FANOUT];
	float nearness[SIGHT_FANOUT];
};

/* The spans in front of which something in a box may be. Each has its least nearness there. */
struct sight_gaps {
	struct sight_span *first;
	size_t count;
	struct sight_bounds list[SIGHT_HORIZON_SPANS];
};

void sight_horizon_init(struct sight_horizon *horizon, double start, double end);

/* Returns false if there are none: the box is hidden, or off the wedge. */
bool sight_horizon_find_gaps(struct sight_horizon *horizon, const struct sight_bounds *box,
			     struct sight_gaps *gaps);

/* A bit for each child of the box of which something may show. */
unsigned sight_gaps_show(const struct sight_gaps *gaps, const struct sight_outlook *outlook);

/*
 * Inserts walls of a box, whose first gap is `first`. May bring the horizon's end forward: the rest
 * of the wedge must then be done afresh.
 */
void sight_horizon_insert(struct sight_horizon *horizon, struct sight_span *first,
			  const struct sight_stretch *stretches, size_t count);

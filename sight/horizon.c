#include "sight/horizon.h"

#include <string.h>

#include "sight/index/lanes.h"

/* Walls nearer to each other than this share of their distance are taken to coincide. */
#define COINCIDENT 0x1p-42

struct interval {
	double start;
	double end;
};

void sight_horizon_init(struct sight_horizon *horizon, double start, double end)
{
	horizon->count = 1;
	horizon->edges[0] = start;
	horizon->edges[1] = end;
	horizon->spans[0] = (struct sight_stretch){0};
}

static struct interval within_wedge(const struct sight_horizon *horizon, double start, double end)
{
	return (struct interval){sight_max(start, horizon->edges[0]),
				 sight_min(end, sight_horizon_end(horizon))};
}

/* The last span that starts at or before a slant. */
static size_t span_at(const struct sight_horizon *horizon, double slant)
{
	size_t first = 0;

	for (size_t count = horizon->count; count > 1; count -= count / 2)
		first += horizon->edges[first + count / 2] <= slant ? count / 2 : 0;
	return first;
}

static struct interval within_span(const struct sight_horizon *horizon, size_t index,
				   struct interval interval)
{
	return (struct interval){sight_max(interval.start, horizon->edges[index]),
				 sight_min(interval.end, horizon->edges[index + 1])};
}

bool sight_horizon_hides(const struct sight_horizon *horizon, double start, double end,
			 double nearness)
{
	struct interval whole = within_wedge(horizon, start, end);

	if (whole.start >= whole.end)
		return true;
	for (size_t i = span_at(horizon, whole.start); horizon->edges[i] < whole.end; i++) {
		struct interval part = within_span(horizon, i, whole);
		if (sight_min(sight_stretch_nearness(&horizon->spans[i], part.start),
			      sight_stretch_nearness(&horizon->spans[i], part.end)) < nearness)
			return false;
	}
	return true;
}

/* Each span is tried against all the children at once, which needs no search and no branch. */
unsigned sight_horizon_may_show(const struct sight_horizon *horizon, double start, double end,
				const struct sight_outlook *outlook)
{
	struct interval whole = within_wedge(horizon, start, end);
	truth_lanes shows[SIGHT_FANOUT / LANE_COUNT] = {0};
	unsigned bits = 0;

	for (size_t i = span_at(horizon, whole.start); horizon->edges[i] < whole.end; i++) {
		struct interval part = within_span(horizon, i, whole);
		double nearness = sight_min(sight_stretch_nearness(&horizon->spans[i], part.start),
					    sight_stretch_nearness(&horizon->spans[i], part.end));
		float farthest = (float)((1 + SIGHT_MARGIN) / sight_max(nearness, 0x1p-100));

#pragma GCC unroll 4
		for (int j = 0; j < SIGHT_FANOUT; j += LANE_COUNT)
			shows[j / LANE_COUNT] |=
				(lanes_load(&outlook->start[j]) < (float)part.end) &
				(lanes_load(&outlook->end[j]) > (float)part.start) &
				(lanes_load(&outlook->depth[j]) <= farthest);
	}
#pragma GCC unroll 4
	for (int j = 0; j < SIGHT_FANOUT; j += LANE_COUNT)
		bits |= lanes_bits(shows[j / LANE_COUNT]) << j;
	return bits;
}

/* Narrows `part` to where the challenger is the nearer, and returns whether any is left. */
static inline bool wins(const struct sight_stretch *challenger, const struct sight_stretch *holder,
			struct interval *part)
{
	double held_start = sight_stretch_nearness(holder, part->start);
	double held_end = sight_stretch_nearness(holder, part->end);
	double lead_start = sight_stretch_nearness(challenger, part->start) - held_start;
	double lead_end = sight_stretch_nearness(challenger, part->end) - held_end;

	if (lead_start <= held_start * COINCIDENT && lead_end <= held_end * COINCIDENT)
		return false;
	if (lead_start >= -held_start * COINCIDENT && lead_end >= -held_end * COINCIDENT)
		return true;

	double share = lead_start / (lead_start - lead_end);
	double crossing = sight_min(part->start + (part->end - part->start) * share, part->end);
	if (lead_start > 0)
		part->end = crossing;
	else
		part->start = crossing;
	return part->start < part->end;
}

/* Gives the stretch an interval that starts in span `first` and ends in `last`; returns its span.
 */
static size_t paint(struct sight_horizon *horizon, size_t first, size_t last, struct interval won,
		    const struct sight_stretch *stretch)
{
	size_t index = first + (horizon->edges[first] < won.start);
	size_t tail = last + (horizon->edges[last + 1] <= won.end);
	size_t tail_count = horizon->count - tail;

	memmove(&horizon->spans[index + 1], &horizon->spans[tail], tail_count * sizeof(*stretch));
	memmove(&horizon->edges[index + 1], &horizon->edges[tail],
		(tail_count + 1) * sizeof(double));
	horizon->spans[index] = *stretch;
	horizon->edges[index] = won.start;
	horizon->edges[index + 1] = won.end;
	horizon->count = index + 1 + tail_count;
	return index;
}

/* Extends what was won up to the end of span `last` over the spans after it. Returns the last. */
static size_t extend_win(const struct sight_horizon *horizon, const struct sight_stretch *stretch,
			 struct interval whole, size_t last, struct interval *won)
{
	for (; won->end == horizon->edges[last + 1] && won->end < whole.end; last++) {
		struct interval part = within_span(horizon, last + 1, whole);
		if (!wins(stretch, &horizon->spans[last + 1], &part) || part.start != won->end)
			break;
		won->end = part.end;
	}
	return last;
}

void sight_horizon_insert(struct sight_horizon *horizon, const struct sight_stretch *stretch)
{
	struct interval whole = within_wedge(horizon, stretch->start, stretch->end);

	if (whole.start >= whole.end)
		return;
	for (size_t i = span_at(horizon, whole.start); horizon->edges[i] < whole.end; i++) {
		struct interval won = within_span(horizon, i, whole);
		if (!wins(stretch, &horizon->spans[i], &won))
			continue;

		size_t last = extend_win(horizon, stretch, whole, i, &won);
		bool lost_the_rest = won.end < horizon->edges[last + 1];
		i = paint(horizon, i, last, won, stretch) + lost_the_rest;
	}
	if (horizon->count > SIGHT_HORIZON_SPANS)
		horizon->count = SIGHT_HORIZON_SPANS / 2;
}

#include "sight/horizon.h"

#include "sight/index/lanes.h"

/* Walls nearer to each other than this share of their distance are taken to coincide. */
#define COINCIDENT 0x1p-42

#define BLOCK 16 /* slots that are tried together */

_Static_assert(SIGHT_HORIZON_SLOTS % BLOCK == 0, "a block is read whole");

static inline void set_start(struct sight_horizon *horizon, struct sight_span *span, double slant)
{
	span->start = slant;
	horizon->starts[span - horizon->spans] = (float)slant;
}

static inline void set_end(struct sight_horizon *horizon, struct sight_span *span, double slant)
{
	span->end = slant;
	horizon->ends[span - horizon->spans] = (float)slant;
}

void sight_horizon_init(struct sight_horizon *horizon, double start, double end)
{
	horizon->end = end;
	horizon->count = 1;
	horizon->slot_count = 1;
	horizon->unused = NULL;
	horizon->spans[0] = (struct sight_span){0};
	horizon->least_nearness[0] = 0;
	set_start(horizon, horizon->spans, start);
	set_end(horizon, horizon->spans, end);
}

static inline sight_pair within(const struct sight_span *span, double start, double end)
{
	return (sight_pair){sight_max(start, span->start), sight_min(end, span->end)};
}

/* A bit for each span of a block that, taken as a whole, does not hide its share of the box. */
static inline unsigned try_block(const struct sight_horizon *horizon, size_t first,
				 const struct sight_bounds *box)
{
	size_t left = horizon->slot_count - first;
	unsigned bits = 0;

#pragma GCC unroll 4
	for (size_t i = 0; i < BLOCK; i += LANE_COUNT)
		bits |= lanes_bits(
				(lanes_load(&horizon->starts[first + i]) < box->end) &
				(lanes_load(&horizon->ends[first + i]) > box->start) &
				(lanes_load(&horizon->least_nearness[first + i]) <= box->nearness))
			<< i;
	return bits & ((1U << (left < BLOCK ? left : BLOCK)) - 1);
}

bool sight_horizon_find_gaps(struct sight_horizon *horizon, const struct sight_bounds *box,
			     struct sight_gaps *gaps)
{
	struct sight_span *first = NULL;
	double first_start = INFINITY;
	size_t count = 0;

	for (size_t base = 0; base < horizon->slot_count; base += 64) {
		uint64_t bits = 0;
		for (size_t i = 0; i < 64 && base + i < horizon->slot_count; i += BLOCK)
			bits |= (uint64_t)try_block(horizon, base + i, box) << i;

		/* A long wall may hide the box though its far end does not. */
		for (; bits; bits &= bits - 1) {
			size_t slot = base + (size_t)__builtin_ctzll(bits);
			struct sight_span *span = &horizon->spans[slot];
			sight_pair nearness = sight_stretch_nearness(
				&span->stretch, within(span, box->start, box->end));
			float least = (float)sight_min(nearness[0], nearness[1]);

			gaps->list[count] = (struct sight_bounds){horizon->starts[slot],
								  horizon->ends[slot], least};
			count += least <= box->nearness;
			first = span->start < first_start ? span : first;
			first_start = sight_min(first_start, span->start);
		}
	}
	gaps->first = first;
	gaps->count = count;
	return count > 0;
}

unsigned sight_gaps_show(const struct sight_gaps *gaps, const struct sight_outlook *outlook)
{
	truth_lanes shows[SIGHT_FANOUT / LANE_COUNT] = {0};
	unsigned bits = 0;

	for (const struct sight_bounds *gap = gaps->list; gap < gaps->list + gaps->count; gap++) {
#pragma GCC unroll 4
		for (int i = 0; i < SIGHT_FANOUT; i += LANE_COUNT)
			shows[i / LANE_COUNT] |=
				(lanes_load(&outlook->start[i]) < gap->end) &
				(lanes_load(&outlook->end[i]) > gap->start) &
				(lanes_load(&outlook->nearness[i]) >= gap->nearness);
	}
#pragma GCC unroll 4
	for (int i = 0; i < SIGHT_FANOUT; i += LANE_COUNT)
		bits |= lanes_bits(shows[i / LANE_COUNT]) << i;
	return bits;
}

/* Returns the second of the two spans that it becomes. */
static inline struct sight_span *split(struct sight_horizon *horizon, struct sight_span *span,
				       double slant)
{
	struct sight_span *added = horizon->unused;

	if (added)
		horizon->unused = added->next;
	else
		added = &horizon->spans[horizon->slot_count++];
	horizon->count++;
	horizon->least_nearness[added - horizon->spans] =
		horizon->least_nearness[span - horizon->spans];
	added->stretch = span->stretch;
	added->next = span->next;
	span->next = added;
	set_start(horizon, added, slant);
	set_end(horizon, added, span->end);
	set_end(horizon, span, slant);
	return added;
}

static void remove_next(struct sight_horizon *horizon, struct sight_span *span)
{
	struct sight_span *removed = span->next;

	span->next = removed->next;
	removed->next = horizon->unused;
	horizon->unused = removed;
	horizon->count--;
	set_end(horizon, removed, -INFINITY); /* so that it meets no box */
}

/* Narrows `part` to where the challenger is the nearer, and returns whether any is left. */
static inline bool wins(sight_pair challenger, sight_pair holder, sight_pair *part)
{
	sight_pair lead = challenger - holder;
	sight_pair tie = holder * COINCIDENT;

	if (lead[0] <= tie[0] && lead[1] <= tie[1])
		return false;
	if (lead[0] >= -tie[0] && lead[1] >= -tie[1])
		return true;

	double start = (*part)[0];
	double end = (*part)[1];
	double crossing = sight_min(start + (end - start) * (lead[0] / (lead[0] - lead[1])), end);
	*part = lead[0] > 0 ? (sight_pair){start, crossing} : (sight_pair){crossing, end};
	return (*part)[0] < (*part)[1];
}

/* Gives a part of a span to the stretch. Returns the span that has that part. */
static inline struct sight_span *paint(struct sight_horizon *horizon, struct sight_span *span,
				       sight_pair part, const struct sight_stretch *stretch,
				       sight_pair nearness)
{
	if (part[0] > span->start)
		span = split(horizon, span, part[0]);
	if (part[1] < span->end)
		split(horizon, span, part[1]);
	span->stretch = *stretch;
	horizon->least_nearness[span - horizon->spans] = (float)sight_min(nearness[0], nearness[1]);
	return span;
}

/* Makes one span of it and the next, which has the same stretch. */
static void join_next(struct sight_horizon *horizon, struct sight_span *span)
{
	float *least = &horizon->least_nearness[span - horizon->spans];

	*least = (float)sight_min(*least, horizon->least_nearness[span->next - horizon->spans]);
	set_end(horizon, span, span->next->end);
	remove_next(horizon, span);
}

static inline void insert(struct sight_horizon *horizon, struct sight_span *span,
			  const struct sight_stretch *stretch)
{
	double start = sight_max(stretch->start, span->start);
	double end = sight_min(stretch->end, horizon->end);
	struct sight_span *last_won = NULL;

	if (start >= end)
		return;
	while (span->end <= start)
		span = span->next;
	for (;;) {
		struct sight_span *next = span->end < end ? span->next : NULL;
		sight_pair part = within(span, start, end);
		sight_pair nearness = sight_stretch_nearness(stretch, part);

		if (wins(nearness, sight_stretch_nearness(&span->stretch, part), &part)) {
			struct sight_span *won = paint(horizon, span, part, stretch, nearness);
			if (last_won && last_won->next == won)
				join_next(horizon, last_won);
			else
				last_won = won;
		}
		if (!next)
			return;
		span = next;
	}
}

static void narrow(struct sight_horizon *horizon)
{
	struct sight_span *last = horizon->spans;

	for (size_t i = 1; i < SIGHT_HORIZON_SPANS / 2; i++)
		last = last->next;
	while (last->next)
		remove_next(horizon, last);
	horizon->end = last->end;
}

void sight_horizon_insert(struct sight_horizon *horizon, struct sight_span *first,
			  const struct sight_stretch *stretches, size_t count)
{
	for (size_t i = 0; i < count; i++) {
		insert(horizon, first, &stretches[i]);
		if (horizon->count > SIGHT_HORIZON_SPANS) {
			narrow(horizon);
			first = horizon->spans;
		}
	}
}

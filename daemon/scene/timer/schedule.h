/* Timers in order of some time: a binary heap, in which each knows its place. */
#pragma once

#include "daemon/scene/timer/timer.h"

struct appointment {
	int64_t at_ns;
	struct timer *timer;
};

/* Set `order`, and zero the rest. */
struct schedule {
	enum timer_order order;
	struct appointment *heap; /* from index 1 */
	size_t count;
	size_t capacity;
};

void schedule_finish(struct schedule *schedule);

/* Adds or moves a timer, or with NEVER takes it out. */
void schedule_set(struct schedule *schedule, struct timer *timer, int64_t at_ns);

static inline int64_t schedule_first_ns(const struct schedule *schedule)
{
	return schedule->count ? schedule->heap[1].at_ns : NEVER;
}

static inline struct timer *schedule_first(const struct schedule *schedule)
{
	return schedule->heap[1].timer;
}

size_t schedule_count_due(const struct schedule *schedule, int64_t now_ns);

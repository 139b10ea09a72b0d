/*
 * A turn of an event loop's time for a long job:
 *
 *	struct sight_slice slice = sight_slice_begin(1);
 *	do
 *		work(&slice.budget);
 *	while (sight_slice_renew(&slice));
 *
 * The budget is handed out in small portions, with a look at the clock between them, because a unit
 * can take thirty times as long on walls that need exact arithmetic, or on a slow processor.
 */
#pragma once

#include "common/clock.h"
#include "sight/geometry.h"

#define SIGHT_PORTION (SIGHT_BUDGET_MS / 16)

struct sight_slice {
	int64_t budget;
	int64_t reserve; /* that has not been handed out */
	int64_t allowed_ns;
	int64_t began_ns; /* 0 during the first portion, in which most jobs end */
};

/* It ends with the budget for so many milliseconds, or after twice that processor time. */
static inline struct sight_slice sight_slice_begin(int64_t ms)
{
	return (struct sight_slice){SIGHT_PORTION, ms * SIGHT_BUDGET_MS, 2 * ms * NS_PER_MS, 0};
}

/* Returns whether the job has used up its portion, and has been given another. */
static inline bool sight_slice_renew(struct sight_slice *slice)
{
	if (slice->budget > 0)
		return false;

	int64_t now_ns = clock_thread_ns();
	if (slice->began_ns == 0)
		slice->began_ns = now_ns;
	slice->reserve -= SIGHT_PORTION - slice->budget;
	if (slice->reserve <= 0 || now_ns - slice->began_ns >= slice->allowed_ns)
		return false;
	slice->budget = SIGHT_PORTION;
	return true;
}

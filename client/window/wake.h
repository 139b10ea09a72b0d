/* The loop has no timers: whatever waits for a time lowers the one at which the loop next wakes. */
#pragma once

#include <stdbool.h>

#include "common/clock.h"

/* Whether that time has come. If not, the loop wakes for it. */
static inline bool is_due(int64_t time_ns, int64_t *wake_ns)
{
	if (clock_now_ns() >= time_ns)
		return true;
	if (time_ns < *wake_ns)
		*wake_ns = time_ns;
	return false;
}

/* Another window may want the top as much; the two must not take turns at full speed. */
static inline bool may_raise(int64_t *next_raise_ns, int64_t *wake_ns)
{
	if (!is_due(*next_raise_ns, wake_ns))
		return false;
	*next_raise_ns = clock_now_ns() + 100 * NS_PER_MS;
	return true;
}

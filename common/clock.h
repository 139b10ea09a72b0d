/* The monotonic clock, in nanoseconds. */
#pragma once

#include <limits.h>
#include <stdint.h>
#include <time.h>

#define NS_PER_MS INT64_C(1000000)
#define NS_PER_SECOND INT64_C(1000000000)
#define NEVER INT64_MAX

static inline int64_t clock_now_ns(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return now.tv_sec * NS_PER_SECOND + now.tv_nsec;
}

/* The processor time that this thread has had. */
static inline int64_t clock_thread_ns(void)
{
	struct timespec used;

	clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used);
	return used.tv_sec * NS_PER_SECOND + used.tv_nsec;
}

/* The time `timeout_ms` from now; NEVER if that is negative. */
static inline int64_t clock_deadline_ns(int timeout_ms)
{
	return timeout_ms < 0 ? NEVER : clock_now_ns() + timeout_ms * NS_PER_MS;
}

/* The reverse, for poll(). It is rounded up, so that the wait never ends early. */
static inline int clock_timeout_ms(int64_t deadline_ns)
{
	if (deadline_ns == NEVER)
		return -1;

	int64_t left_ms = (deadline_ns - clock_now_ns() + NS_PER_MS - 1) / NS_PER_MS;
	return left_ms < 0 ? 0 : left_ms < INT_MAX ? (int)left_ms : INT_MAX;
}

static inline struct timespec clock_timespec(int64_t time_ns)
{
	return (struct timespec){(time_t)(time_ns / NS_PER_SECOND),
				 (long)(time_ns % NS_PER_SECOND)};
}

/* A signal ends it early. */
static inline void clock_sleep_until(int64_t time_ns)
{
	struct timespec until = clock_timespec(time_ns);

	clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &until, NULL);
}

/* The hours of a week, the days that are left out, and the periods that they make. */
#pragma once

#include <stddef.h>

#include "common/calendar.h"

#define HOURS_SPANS_MAX 64
#define HOURS_EXCEPTIONS_MAX 256
#define EVERY_DAY 0x7f

/* Plain data. */
struct hours {
	struct hours_span {
		unsigned days; /* on which it begins: a bit for each, from Monday up */
		int from;      /* in seconds from that day's midnight */
		int to;        /* later, by a day at most */
	} spans[HOURS_SPANS_MAX];
	size_t span_count;

	/* Days on which no span begins, as YYYYMMDD. With a year of 0 they come every year. */
	struct hours_exception {
		int first;
		int last;
	} exceptions[HOURS_EXCEPTIONS_MAX];
	size_t exception_count;
};

/* Spans that overlap make one period. Those that only touch stay apart, as days do in `daily`. */
struct period {
	int64_t begin; /* instants */
	int64_t end;

	/*
	 * YYYYMMDDNN: its local date, and its place among that day's periods. It stays the same
	 * when the hours or the time zone are adjusted.
	 */
	int64_t id;
};

#define NO_PERIOD ((struct period){INT64_MAX, INT64_MAX, INT64_MAX})

/* Keeps the spans in order of `from`. False if there is no room. */
bool hours_add_span(struct hours *hours, struct hours_span span);

/* Whether each span begins inside another, so that there would be one period with no beginning. */
bool hours_are_endless(const struct hours *hours);

/* The period that lasts at this instant, or else the next; or NO_PERIOD. */
struct period hours_period(const struct hours *hours, int64_t instant);

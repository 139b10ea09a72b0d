/*
 * The times of the books. They are stored as the cabinet's clock read them, in ISO 8601 with the
 * offset: so a day stays the day that it was, whatever the time zone is set to later.
 */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <time.h>

#include "common/problem.h"

#define DATE_TEXT_SIZE 40

/* 2026-12-24T17:30:05+01:00 */
void date_format(time_t time, char text[DATE_TEXT_SIZE]);

/* Local seconds count from 1970 as the wall clock does, with every day 86,400 long. */
struct date {
	int64_t local_s;
	int offset_s;
};

/* Of text from date_format(). Any other gives 1970. */
struct date date_read(const char *text);

/* 2026-12-24T17:30:05 */
void date_format_local(int64_t local_s, char text[DATE_TEXT_SIZE]);

/* Days count from 1970 too. */
int64_t date_first_of_month(int64_t day);

struct date_bound {
	bool given;
	bool is_moment; /* it had an offset, and its seconds are UTC; otherwise they are local */
	int64_t seconds;
};

static inline struct date_bound date_as_bound(struct date date)
{
	return (struct date_bound){true, true, date.local_s - date.offset_s};
}

static inline bool date_is_before(struct date date, struct date_bound bound)
{
	return date.local_s - (bound.is_moment ? date.offset_s : 0) < bound.seconds;
}

enum date_edge {
	DATE_SINCE, /* a day or a month stands for its start */
	DATE_UNTIL  /* and here for its end */
};

/* Reads a date as people type it. A day begins `day_starts_s` after midnight. */
int date_parse(const char *text, enum date_edge edge, time_t now, int day_starts_s,
	       struct date_bound *bound, struct problem *problem);

/* The same for one moment, in nanoseconds since 1970. */
int date_parse_moment(const char *text, time_t now, int64_t *date_ns, struct problem *problem);

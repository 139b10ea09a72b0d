/*
 * Local time. An instant is in seconds since 1970 in UTC. A local time is what the machine's clock
 * reads, in seconds since it would have read 1970, so each of its days has SECONDS_PER_DAY.
 */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#define SECONDS_PER_HOUR 3600
#define SECONDS_PER_DAY 86400

/* These two use the time zone as tzset() last read it. */
int64_t calendar_local(int64_t instant);

/*
 * As in RFC 5545: a time that comes twice is the first, and one that the clocks skip is as much
 * later as they skip.
 */
int64_t calendar_instant(int64_t local);

/* Days since 1970, rounded down. */
static inline int64_t calendar_day(int64_t local)
{
	return local / SECONDS_PER_DAY - (local % SECONDS_PER_DAY < 0);
}

/* A day as the number YYYYMMDD. */
int calendar_date(int64_t day);

struct time_of_day {
	int seconds;   /* up to SECONDS_PER_DAY, for 24:00 */
	bool meridiem; /* it had am or pm, or was noon or midnight */
	bool certain;  /* so, or it cannot be of a 12-hour clock: 17, 0:30, 09:00 */
	bool bare;     /* it was only a number of hours */
};

/* Reads 9, 9:30, 17:30:15, 17.30, 17h30, 1730, 5pm, 5:30 p.m. or noon. Returns its end, or NULL. */
const char *calendar_scan_time(const char *text, struct time_of_day *time);

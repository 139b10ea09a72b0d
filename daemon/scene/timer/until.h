/* Timers that end at a time on the wall clock, and so follow steps of the date. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* All zeroes is that of a timer that only has a duration. */
struct until {
	int64_t date_ns; /* 0 once a pause or an add has moved its end off that */
	int time_of_day; /* in seconds */
	bool is_daily;   /* it was given a time; with `repeat`, it ends at that time every day */
	bool has_day;    /* `date_ns` is on a day that was given, and not just on the next one */
};

/* Sets it to the first such time of day after this date. */
void until_aim(struct until *until, int64_t date_ns);

/*
 * After a step to this date. A time of day that the step has passed is due, unless the step went on
 * into another day: a board that boots with yesterday's date must not close at once.
 */
void until_follow(struct until *until, int64_t date_ns, bool has_ended_before);

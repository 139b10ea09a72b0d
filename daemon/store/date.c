#include "daemon/store/date.h"

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "common/calendar.h"
#include "common/clock.h"
#include "common/text.h"

#define DIGITS "0123456789"
#define LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
#define LOCAL_TIME "%Y-%m-%dT%H:%M:%S"

void date_format(time_t time, char text[DATE_TEXT_SIZE])
{
	struct tm local = {0};

	tzset();
	localtime_r(&time, &local);

	size_t length = strftime(text, DATE_TEXT_SIZE, LOCAL_TIME, &local);
	int minutes = (int)(labs(local.tm_gmtoff) / 60);
	snprintf(text + length, DATE_TEXT_SIZE - length, "%c%02d:%02d",
		 local.tm_gmtoff < 0 ? '-' : '+', minutes / 60, minutes % 60);
}

/* A million rows go through here for a report, and timegm() would take most of that time. */
static int64_t days_from_1970(int64_t year, int month, int day)
{
	year -= month <= 2; /* so that a leap day is the last of its year */
	return year * 365 + year / 4 - year / 100 + year / 400 +
	       (153 * ((month + 9) % 12) + 2) / 5 + day - 719469;
}

static int two_digits(const char *text)
{
	return (text[0] & 15) * 10 + (text[1] & 15);
}

struct date date_read(const char *text)
{
	if (strlen(text) != strlen("2026-12-24T17:30:05+01:00"))
		return (struct date){0};

	int64_t day = days_from_1970(two_digits(text) * 100 + two_digits(text + 2),
				     two_digits(text + 5), two_digits(text + 8));
	int time_s =
		two_digits(text + 11) * 3600 + two_digits(text + 14) * 60 + two_digits(text + 17);
	int offset_s = two_digits(text + 20) * 3600 + two_digits(text + 23) * 60;
	return (struct date){day * SECONDS_PER_DAY + time_s,
			     text[19] == '-' ? -offset_s : offset_s};
}

void date_format_local(int64_t local_s, char text[DATE_TEXT_SIZE])
{
	struct tm date = {0};

	gmtime_r(&(time_t){(time_t)local_s}, &date);
	snprintf(text, DATE_TEXT_SIZE, "%04d", date.tm_year + 1900);
	strftime(text + 4, DATE_TEXT_SIZE - 4, "-%m-%dT%H:%M:%S", &date);
}

int64_t date_first_of_month(int64_t day)
{
	struct tm date = {0};

	gmtime_r(&(time_t){(time_t)(day * SECONDS_PER_DAY)}, &date);
	return day - date.tm_mday + 1;
}

/* A number, or the name of a month. */
struct part {
	int number;
	size_t digits; /* 0 for a name */
};

static int find_month(const char *name, size_t length)
{
	static const char *const months[] = {"january",   "february", "march",    "april",
					     "may",       "june",     "july",     "august",
					     "september", "october",  "november", "december"};

	for (int i = 0; length >= 3 && i < 12; i++)
		if (strncasecmp(months[i], name, length) == 0)
			return i + 1;
	return 0;
}

/* Returns how many it has read, which is three at most, and moves `*text` past them. */
static size_t scan_parts(const char **text, struct part parts[3])
{
	size_t count = 0;

	for (; count < 3; count++) {
		const char *next = *text + strspn(*text, count ? "-/., " : " ");
		size_t digits = strspn(next, DIGITS);
		size_t letters = strspn(next, LETTERS);

		if (count == 0 && digits == 8) {
			int packed = (int)strtol(next, NULL, 10);
			parts[0] = (struct part){packed / 10000, 4};
			parts[1] = (struct part){packed / 100 % 100, 2};
			parts[2] = (struct part){packed % 100, 2};
			*text = next + digits;
			return 3;
		}
		if (digits > 0 && digits <= 4)
			parts[count] = (struct part){(int)strtol(next, NULL, 10), digits};
		else if (find_month(next, letters))
			parts[count] = (struct part){find_month(next, letters), 0};
		else
			break;
		*text = next + digits + letters;
	}
	return count;
}

static int refuse_malformed(const char *text, struct problem *problem)
{
	return problem_set(
		problem, -EINVAL,
		"'%s' is not a date such as 2026-12-24, \"2026-12-24 06:00\" or yesterday", text);
}

/* With the year last, only points, a month's name or a number over 12 say which is the day. */
static int order_parts(const char *text, const struct part parts[3], size_t count, struct tm *date,
		       struct problem *problem)
{
	bool year_first = parts[0].digits == 4;
	struct part year = parts[year_first ? 0 : count - 1];
	struct part month = parts[year_first ? 1 : 0];
	struct part day = count == 2 ? (struct part){1, 1} : parts[year_first ? 2 : 1];

	if (year.digits != 4)
		return problem_set(problem, -EINVAL,
				   "'%s' needs a year of four digits, as in 2026-12-24", text);
	if (count == 3 && !year_first && month.digits > 0) {
		bool points = text[strspn(text, " " DIGITS)] == '.';

		if (day.digits == 0 || points || month.number > 12) {
			month = parts[1];
			day = parts[0];
		} else if (day.number <= 12 && day.number != month.number) {
			return problem_set(
				problem, -EINVAL,
				"'%s' is ambiguous: write %04d-%02d-%02d or %04d-%02d-%02d", text,
				year.number, month.number, day.number, year.number, day.number,
				month.number);
		}
	}

	*date = (struct tm){
		.tm_year = year.number - 1900, .tm_mon = month.number - 1, .tm_mday = day.number};
	timegm(date);
	if (day.digits == 0 || date->tm_mon != month.number - 1 || date->tm_mday != day.number ||
	    year.number < 1000 || year.number > 9998)
		return problem_set(problem, -EINVAL, "'%s' is not a day of the calendar", text);
	return 0;
}

/* Reads `06:00` or `06:00:30`. With an offset after it, it is a moment, and is turned into UTC. */
static bool scan_time(const char *text, struct tm *date, bool *is_moment)
{
	struct tm time = {0};
	const char *end = strptime(text, "%H:%M:%S", &time);

	if (!end)
		end = strptime(text, "%H:%M", &time);
	if (!end)
		return false;
	date->tm_hour = time.tm_hour;
	date->tm_min = time.tm_min;
	date->tm_sec = time.tm_sec;
	if (end[strspn(end, " ")] == '\0')
		return true;

	end = strptime(end, " %z", &time);
	date->tm_sec -= (int)time.tm_gmtoff;
	*is_moment = true;
	return end && *end == '\0';
}

int date_parse(const char *text, enum date_edge edge, time_t now, int day_starts_s,
	       struct date_bound *bound, struct problem *problem)
{
	const char *rest = text + strspn(text, " ");
	size_t letters = strspn(rest, LETTERS);
	bool yesterday = text_equal_span(rest, letters, "yesterday");
	struct part parts[3];
	size_t count = 3;
	struct tm date = {0};
	bool is_moment = false;

	tzset();
	if (yesterday || text_equal_span(rest, letters, "today")) {
		localtime_r(&now, &date);

		/* With a time after it, the day is the calendar's. */
		bool is_early = date.tm_hour * 3600 + date.tm_min * 60 < day_starts_s &&
				!rest[letters + strspn(rest + letters, "., ")];
		date.tm_mday -= yesterday + is_early;
		date.tm_hour = date.tm_min = date.tm_sec = 0;
		rest += letters;
	} else {
		count = scan_parts(&rest, parts);
		if (count < 2)
			return refuse_malformed(text, problem);
		if (order_parts(text, parts, count, &date, problem))
			return -EINVAL;
	}

	rest += strspn(rest, "., ");
	if (*rest &&
	    (count == 2 || !scan_time(rest + (*rest == 'T' || *rest == 't'), &date, &is_moment)))
		return refuse_malformed(text, problem);
	if (!*rest && edge == DATE_UNTIL)
		++*(count == 2 ? &date.tm_mon : &date.tm_mday);
	*bound = (struct date_bound){true, is_moment, timegm(&date) + (*rest ? 0 : day_starts_s)};
	return 0;
}

int date_parse_moment(const char *text, time_t now, int64_t *date_ns, struct problem *problem)
{
	struct date_bound bound = {0};

	if (date_parse(text, DATE_SINCE, now, 0, &bound, problem))
		return -EINVAL;

	/* The manual clock can go on for 100 years more, and nanoseconds last until 2262. */
	int64_t instant = bound.is_moment ? bound.seconds : calendar_instant(bound.seconds);
	if (instant < 0 || calendar_date(calendar_day(instant)) >= 21500101)
		return problem_set(problem, -EINVAL, "'%.64s' is not between 1970 and 2150", text);
	*date_ns = instant * NS_PER_SECOND;
	return 0;
}

#include "daemon/store/date.h"

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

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

/* Reads `06:00` or `06:00:30`. With an offset after it, it is turned into the cabinet's time. */
static bool scan_time(const char *text, struct tm *date)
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
	time_t instant = timegm(date) - time.tm_gmtoff;
	return end && *end == '\0' && localtime_r(&instant, date);
}

int date_parse(const char *text, enum date_edge edge, time_t now, char bound[DATE_TEXT_SIZE],
	       struct problem *problem)
{
	const char *rest = text + strspn(text, " ");
	size_t letters = strspn(rest, LETTERS);
	bool yesterday = text_equal_span(rest, letters, "yesterday");
	struct part parts[3];
	size_t count = 3;
	struct tm date = {0};

	tzset();
	if (yesterday || text_equal_span(rest, letters, "today")) {
		localtime_r(&now, &date);
		date.tm_mday -= yesterday;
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
	if (*rest && (count == 2 || !scan_time(rest + (*rest == 'T' || *rest == 't'), &date)))
		return refuse_malformed(text, problem);
	if (!*rest && edge == DATE_UNTIL)
		++*(count == 2 ? &date.tm_mon : &date.tm_mday);
	timegm(&date);
	strftime(bound, DATE_TEXT_SIZE, LOCAL_TIME, &date);
	return 0;
}

#include "daemon/config/hours-text.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "common/array.h"
#include "common/text.h"
#include "daemon/memory.h"
#include "daemon/store/date.h"

#define LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
#define BETWEEN " ,;&+/"
#define HALF_DAY (SECONDS_PER_DAY / 2)
#define MORNING (7 * SECONDS_PER_HOUR) /* an earlier hour, with no am or 0, may well mean pm */

/*
 * A copy with what word processors and web pages put in made plain. Whatever can only mean a range
 * becomes ~, since a date has hyphens of its own.
 */
static char *simplify(const char *text)
{
	static const char *const forms[][2] = {
		{"\t", " "},     {"\u00a0", " "}, {"\u2009", " "},    {"\u202f", " "},
		{"\u2010", "-"}, {"\u2011", "-"}, {"\u2212", "-"},    {"\u2013", "~"},
		{"\u2014", "~"}, {"..", "~"},     {" - ", "~"},       {" to ", "~"},
		{" till ", "~"}, {" thru ", "~"}, {" through ", "~"}, {" until ", "~"},
		{" and ", ","},  {" from ", " "}, {"24/7", "daily"},  {"every day", "daily"},
	};
	char *plain = memory_new(2 * strlen(text) + 1);

	for (char *out = plain; *text;) {
		size_t i = 0;

		while (i < ARRAY_LENGTH(forms) &&
		       strncasecmp(text, forms[i][0], strlen(forms[i][0])) != 0)
			i++;
		if (i == ARRAY_LENGTH(forms)) {
			*out++ = *text++;
		} else {
			out = stpcpy(out, forms[i][1]);
			text += strlen(forms[i][0]);
		}
	}
	return plain;
}

static bool take_dash(const char **text)
{
	const char *at = *text + strspn(*text, " ");

	if (*at != '-' && *at != '~')
		return false;
	*text = at + 1 + strspn(at + 1, " ");
	return true;
}

/* The bits of a day's name, which may be cut short, or of a word for several. 0 if it is neither.
 */
static unsigned take_day_name(const char **text)
{
	static const struct {
		const char *name;
		size_t shortest;
		unsigned days;
	} names[] = {
		{"mondays", 2, 1 << 0},   {"tuesdays", 2, 1 << 1},  {"wednesdays", 2, 1 << 2},
		{"weds", 4, 1 << 2},      {"thursdays", 2, 1 << 3}, {"fridays", 2, 1 << 4},
		{"saturdays", 2, 1 << 5}, {"sundays", 2, 1 << 6},   {"weekdays", 7, 0x1f},
		{"weekends", 7, 0x60},    {"daily", 5, EVERY_DAY},  {"everyday", 8, EVERY_DAY},
	};
	size_t length = strspn(*text, LETTERS);

	for (size_t i = 0; i < ARRAY_LENGTH(names); i++) {
		if (length < names[i].shortest || strncasecmp(*text, names[i].name, length) != 0)
			continue;
		*text += length + strspn(*text + length, ".:");
		return names[i].days;
	}
	return 0;
}

/* Any number of names and ranges. It stops before whatever else. */
static unsigned take_days(const char **text)
{
	for (unsigned days = 0;;) {
		const char *at = *text += strspn(*text, BETWEEN);
		unsigned first = take_day_name(&at);
		bool is_range = first && take_dash(&at);
		unsigned last = is_range ? take_day_name(&at) : first;

		if (!last || (is_range && __builtin_popcount(first) + __builtin_popcount(last) > 2))
			return days;
		for (; first != last; first = first << 1 & EVERY_DAY ? first << 1 : 1)
			days |= first;
		days |= last;
		*text = at;
	}
}

/* False if the times could be of either a 12-hour or a 24-hour clock, and that matters. */
static bool settle_times(struct time_of_day *from, const struct time_of_day *to)
{
	if (to->meridiem && !from->certain) {
		/* 9-5pm and 1-5pm take the shorter way, but 8-10pm may begin in the morning. */
		from->seconds %= HALF_DAY;
		if ((to->seconds - from->seconds + SECONDS_PER_DAY - 1) % SECONDS_PER_DAY >=
		    HALF_DAY)
			from->seconds += HALF_DAY;
		return from->seconds < HALF_DAY + MORNING;
	}
	if (to->certain)
		return true;
	if (from->seconds >= HALF_DAY + SECONDS_PER_HOUR)
		return !from->meridiem;
	/* 9-5 may end in the afternoon, and 2-6 lie wholly in it. */
	return to->seconds > from->seconds && (from->certain || from->seconds >= MORNING);
}

static int refuse(const char *text, const char *expected, struct problem *problem)
{
	char *shown = strndupa(text, 64);

	for (char *dash; (dash = strchr(shown, '~'));)
		*dash = '-';
	return problem_set(problem, -EINVAL, "expected %s %s%s%s; write as in Mon-Fri 09:00-17:30",
			   expected, *text ? "at '" : "at the end", shown, *text ? "'" : "");
}

static int take_times(const char **text, struct hours_span *span, struct problem *problem)
{
	struct time_of_day from;
	struct time_of_day to;
	const char *end = calendar_scan_time(*text, &from);

	if (!end || from.seconds == SECONDS_PER_DAY)
		return refuse(*text, "a day or a time", problem);
	if (!take_dash(&end))
		return refuse(end, "a dash and the time that it ends", problem);

	const char *rest = calendar_scan_time(end, &to);
	if (!rest)
		return refuse(end, "a time", problem);
	*text = rest;
	if (!settle_times(&from, &to))
		return problem_set(problem, -EINVAL,
				   "a time is ambiguous, as it could be before or after noon; "
				   "write as in 09:00-17:00, 22:00-02:00 or 9am-5pm");
	span->from = from.seconds;
	span->to = to.seconds + (to.seconds <= from.seconds ? SECONDS_PER_DAY : 0);
	return 0;
}

static int add_span(struct hours *hours, struct hours_span span, struct problem *problem)
{
	if (!hours_add_span(hours, span))
		return problem_set(problem, -E2BIG, "there are more than %d spans",
				   HOURS_SPANS_MAX);
	if (hours_are_endless(hours))
		return problem_set(
			problem, -EINVAL,
			"the hours overlap all round the week; for every day, write daily");
	return 0;
}

static int parse_spans(struct hours *hours, const char *text, struct problem *problem)
{
	struct hours_span span = {take_days(&text), 0, SECONDS_PER_DAY};
	bool days_first = span.days != 0;

	if (days_first && *text == '\0')
		return add_span(hours, span, problem);
	if (!days_first)
		span.days = EVERY_DAY;
	for (bool first = true;; first = false) {
		int error = take_times(&text, &span, problem);
		if (error)
			return error;

		unsigned days = take_days(&text);
		bool days_last = days && first && !days_first && *text == '\0'; /* 9-17 Mon-Fri */
		if (days && !days_first && !days_last)
			return problem_set(problem, -EINVAL, "put the days before their times");
		if (days_last)
			span.days = days;
		error = add_span(hours, span, problem);
		if (error || days_last || (!days && *text == '\0'))
			return error;
		if (days)
			span.days = days;
	}
}

int hours_parse(struct hours *hours, const char *text, struct problem *problem)
{
	char *plain = simplify(text);
	int error = parse_spans(hours, plain, problem);

	free(plain);
	return error;
}

/* The first or last day of a date or a month. A day and a month's name come every year. */
static int parse_day(const char *text, enum date_edge edge, int *date, struct problem *problem)
{
	struct date_bound bound;
	char in_leap_year[80];
	const char *digits = strpbrk(text, "0123456789");
	size_t count = digits ? strspn(digits, "0123456789") : 0;

	if (!digits || strchr(text, ':'))
		return problem_set(
			problem, -EINVAL,
			"'%.64s' is not a day, such as 2027-12-25, or 25 Dec for every year", text);

	bool yearly = count <= 2 && !strpbrk(digits + count, "0123456789");
	snprintf(in_leap_year, sizeof(in_leap_year), "%.64s 2000", text);
	yearly = yearly && strpbrk(text, LETTERS) &&
		 !date_parse(in_leap_year, edge, 0, 0, &bound, NULL);
	if (!yearly && date_parse(text, edge, 0, 0, &bound, problem))
		return -EINVAL;
	*date = calendar_date(calendar_day(bound.seconds) - (edge == DATE_UNTIL));
	if (yearly)
		*date %= 10000;
	return 0;
}

static int add_exception(struct hours *hours, char *text, struct problem *problem)
{
	const char *first = strsep(&text, "~");
	struct hours_exception range = {0};

	if (parse_day(first, DATE_SINCE, &range.first, problem) ||
	    parse_day(text ? text : first, DATE_UNTIL, &range.last, problem))
		return -EINVAL;
	if ((range.first < 10000) != (range.last < 10000))
		return problem_set(problem, -EINVAL,
				   "give both ends of a range a year, or neither");
	if (range.first >= 10000 && range.last < range.first)
		return problem_set(problem, -EINVAL, "the range from '%.64s' ends before it begins",
				   first);
	if (hours->exception_count == HOURS_EXCEPTIONS_MAX)
		return problem_set(problem, -E2BIG, "there are more than %d", HOURS_EXCEPTIONS_MAX);
	hours->exceptions[hours->exception_count++] = range;
	return 0;
}

int hours_parse_exceptions(struct hours *hours, const char *text, struct problem *problem)
{
	char *plain = simplify(text);
	int error = 0;

	/* The comma of `Dec 25, 2027` does not end the date. */
	for (char *comma = plain; (comma = strchr(comma, ',')); comma++) {
		const char *next = comma + 1 + strspn(comma + 1, " ");

		if (strspn(next, "0123456789") == 4 &&
		    strchr(",;~", next[4 + strspn(next + 4, " ")]))
			*comma = ' ';
	}
	for (char *rest = plain, *item; !error && (item = strsep(&rest, ",;"));)
		if (item[strspn(item, " ")])
			error = add_exception(hours, item + strspn(item, " "), problem);
	free(plain);
	return error;
}

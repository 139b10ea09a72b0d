#include "protocol/duration.h"

#include <ctype.h>
#include <string.h>

#include "common/text.h"
#include "protocol/limit.h"

/* One part of a duration. Whole units and billionths are apart, so no nanosecond is lost. */
struct amount {
	int64_t whole;
	int64_t billionths;
	bool fractional;
};

static const char *scan_amount(const char *text, struct amount *amount)
{
	const char *at = text;

	*amount = (struct amount){0};
	for (; isdigit((unsigned char)*at); at++)
		if (amount->whole < LIMIT_DURATION_NS)
			amount->whole = amount->whole * 10 + (*at - '0');
	if ((*at == '.' || *at == ',') && isdigit((unsigned char)at[1])) {
		amount->fractional = true;
		int64_t place = NS_PER_SECOND / 10;
		for (at++; isdigit((unsigned char)*at); at++, place /= 10)
			amount->billionths += place * (*at - '0');
	}
	return at > text ? at : NULL;
}

/* Stops just past the limit, so that sums cannot overflow. Units are whole milliseconds. */
static int64_t amount_ns(const struct amount *amount, int64_t unit_ns)
{
	if (amount->whole > LIMIT_DURATION_NS / unit_ns)
		return LIMIT_DURATION_NS + 1;
	return amount->whole * unit_ns + amount->billionths * (unit_ns / NS_PER_MS) / 1000;
}

static int64_t unit_length_ns(const char *text, size_t length)
{
	static const struct {
		int64_t ms;
		const char *names[6];
	} units[] = {
		{1, {"ms", "msec"}},
		{1000, {"s", "sec", "secs", "second", "seconds"}},
		{60000, {"m", "min", "mins", "minute", "minutes"}},
		{3600000, {"h", "hr", "hrs", "hour", "hours"}},
		{86400000, {"d", "day", "days"}},
	};

	for (size_t i = 0; i < ARRAY_LENGTH(units); i++)
		for (const char *const *name = units[i].names; *name; name++)
			if (text_equal_span(text, length, *name))
				return units[i].ms * NS_PER_MS;
	return 0;
}

/* 90, 2.5s, 1h30m: units fall from left to right. Returns -1 for anything else. */
static int64_t parse_with_units(const char *text)
{
	int64_t total_ns = 0;
	int64_t previous_ns = INT64_MAX;

	do {
		struct amount amount;
		text = scan_amount(text, &amount);
		if (!text)
			return -1;
		if (*text == '\0' && previous_ns == INT64_MAX)
			return amount_ns(&amount, NS_PER_SECOND);

		text += strspn(text, " ");
		size_t length = strcspn(text, "0123456789 .,");
		int64_t unit_ns = unit_length_ns(text, length);
		if (unit_ns == 0 || unit_ns >= previous_ns)
			return -1;
		total_ns += amount_ns(&amount, unit_ns);
		previous_ns = unit_ns;
		text += length + strspn(text + length, " ");
	} while (*text);
	return total_ns;
}

/* 1:30, 1:02:03. Returns -1 for anything else. */
static int64_t parse_as_clock(const char *text)
{
	int64_t unit_ns = NS_PER_SECOND * (strchr(text, ':') == strrchr(text, ':') ? 60 : 3600);
	int64_t total_ns = 0;

	for (bool first = true;; first = false, unit_ns /= 60) {
		struct amount amount;
		text = scan_amount(text, &amount);
		if (!text || (!first && amount.whole > 59))
			return -1;
		total_ns += amount_ns(&amount, unit_ns);
		if (unit_ns == NS_PER_SECOND)
			return *text ? -1 : total_ns;
		if (amount.fractional || *text++ != ':')
			return -1;
	}
}

int duration_parse(const char *text, int64_t *duration_ns, struct problem *problem)
{
	const char *start = text + (*text == '-' || *text == '+');
	int64_t total_ns = strchr(start, ':') ? parse_as_clock(start) : parse_with_units(start);

	if (total_ns < 0)
		return problem_set(
			problem, -EINVAL,
			"'%.64s' is not a duration, such as 90, 2.5s, 250ms, 1h30m or 1:30", text);
	if (total_ns > LIMIT_DURATION_NS)
		return problem_set(problem, -E2BIG, "'%.64s' is longer than 400 days", text);
	*duration_ns = *text == '-' ? -total_ns : total_ns;
	return 0;
}

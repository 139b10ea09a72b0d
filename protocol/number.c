#include "protocol/number.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "protocol/limit.h"
#include "protocol/text.h"

#define DIGITS "0123456789"

static bool is_digit(char c)
{
	return c >= '0' && c <= '9';
}

/* A number's digits without its point, which is how strtod() reads them in any locale. */
struct decimal {
	char digits[800 + 16]; /* a double has at most 767 significant digits */
	size_t count;
	long exponent;
};

static const char *scan_digits(const char *text, bool fraction, struct decimal *decimal)
{
	for (; is_digit(*text); text++) {
		if (decimal->count >= sizeof(decimal->digits) - 16) {
			decimal->exponent += !fraction;
			continue;
		}
		if (decimal->count > 0 || *text != '0')
			decimal->digits[decimal->count++] = *text;
		decimal->exponent -= fraction;
	}
	return text;
}

static const char *scan_exponent(const char *text, struct decimal *decimal)
{
	if (*text != 'e' && *text != 'E')
		return text;

	const char *at = text + 1 + (text[1] == '-' || text[1] == '+');
	if (!is_digit(*at))
		return text;
	long exponent = 0;
	for (; is_digit(*at); at++)
		if (exponent < 1000000)
			exponent = exponent * 10 + (*at - '0');
	decimal->exponent += text[1] == '-' ? -exponent : exponent;
	return at;
}

static double decimal_value(struct decimal *decimal)
{
	if (decimal->count == 0)
		return 0;
	if (decimal->count <= 15 && decimal->exponent <= 0 && decimal->exponent >= -22) {
		/* Both operands are exact, so one division rounds correctly. */
		double whole = 0;
		double scale = 1;
		for (size_t i = 0; i < decimal->count; i++)
			whole = whole * 10 + (decimal->digits[i] - '0');
		for (long i = decimal->exponent; i < 0; i++)
			scale *= 10;
		return whole / scale;
	}
	snprintf(decimal->digits + decimal->count, 16, "e%d", (int)decimal->exponent);
	return strtod(decimal->digits, NULL);
}

const char *number_scan(const char *text, bool comma, double *number)
{
	struct decimal decimal;
	decimal.count = 0;
	decimal.exponent = 0;

	const char *start = text + (*text == '-' || *text == '+');
	const char *at = scan_digits(start, false, &decimal);
	bool whole = at > start;
	if ((*at == '.' && (whole || is_digit(at[1]))) || (comma && *at == ',' && is_digit(at[1])))
		at = scan_digits(at + 1, true, &decimal);
	if (at == start)
		return NULL;
	at = scan_exponent(at, &decimal);

	double value = decimal_value(&decimal);
	if (!isfinite(value))
		return NULL;
	*number = *text == '-' ? 0.0 - value : value;
	return at;
}

void number_format_fixed(struct buffer *buffer, int64_t units, unsigned decimals)
{
	uint64_t rest = units < 0 ? 0 - (uint64_t)units : (uint64_t)units;
	unsigned digits = 1;

	for (uint64_t power = 10; digits < 19 && power <= rest; power *= 10)
		digits++;
	digits = digits > decimals ? digits : decimals + 1;

	size_t length = digits + (decimals > 0) + (units < 0);
	char *text = buffer_extend(buffer, length);
	if (!text)
		return;
	text[0] = '-';
	for (unsigned place = 0; place < digits; place++, rest /= 10) {
		if (place == decimals && place > 0)
			text[--length] = '.';
		text[--length] = (char)('0' + rest % 10);
	}
}

void number_format_integer(struct buffer *buffer, int64_t number)
{
	number_format_fixed(buffer, number, 0);
}

/* Replaces the locale's decimal point, which may be several bytes long. */
static void restore_point(char *text)
{
	char *point = text + strspn(text, "-" DIGITS);

	if (*point == '\0' || *point == 'e')
		return;
	const char *rest = point + strcspn(point, DIGITS);
	*point = '.';
	memmove(point + 1, rest, strlen(rest) + 1);
}

void number_format(struct buffer *buffer, double number)
{
	if (number > -1e15 && number < 1e15 && number == (double)(int64_t)number) {
		number_format_integer(buffer, (int64_t)number);
		return;
	}

	char text[48];
	for (int precision = 15; precision <= 17; precision++) {
		double again = 0;
		snprintf(text, sizeof(text), "%.*g", precision, number);
		if (!isfinite(number))
			break;
		restore_point(text);
		if (number_scan(text, false, &again) && again == number)
			break;
	}
	buffer_append_text(buffer, text);
}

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
	for (; is_digit(*at); at++)
		if (amount->whole < LIMIT_DURATION_NS)
			amount->whole = amount->whole * 10 + (*at - '0');
	if ((*at == '.' || *at == ',') && is_digit(at[1])) {
		amount->fractional = true;
		int64_t place = NS_PER_SECOND / 10;
		for (at++; is_digit(*at); at++, place /= 10)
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
		size_t length = strcspn(text, DIGITS " .,");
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

#include "common/number.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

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

#include "common/number.h"

#include <locale.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The C library has this one built in: it is neither allocated nor freed. */
static locale_t c_locale(void)
{
	return newlocale(LC_ALL_MASK, "C", NULL);
}

static size_t count_digits(const char *text)
{
	return strspn(text, "0123456789");
}

static const char *skip_sign(const char *text)
{
	return text + (*text == '-' || *text == '+');
}

/* strtod() gets only the decimal part, since it would also read hexadecimal, `inf` and `nan`. */
const char *number_scan(const char *text, bool comma, double *number)
{
	const char *start = skip_sign(text);
	const char *point = start + count_digits(start);
	const char *end = point;

	if (*point == '.' || (comma && *point == ',')) {
		size_t decimals = count_digits(point + 1);
		if (decimals > 0 || (*point == '.' && point > start))
			end += 1 + decimals;
	}
	if (end == start)
		return NULL;

	bool has_point = end > point;
	if ((*end == 'e' || *end == 'E') && count_digits(skip_sign(end + 1)) > 0)
		end = skip_sign(end + 1) + count_digits(skip_sign(end + 1));

	char *copy = strndup(text, (size_t)(end - text));
	if (!copy)
		return NULL;
	if (has_point)
		copy[point - text] = '.';
	double value = strtod_l(copy, NULL, c_locale());
	free(copy);
	if (!isfinite(value))
		return NULL;
	*number = value == 0 ? 0 : value; /* never -0 */
	return end;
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

void number_format(struct buffer *buffer, double number)
{
	if (number > -1e15 && number < 1e15 && number == (double)(int64_t)number) {
		number_format_integer(buffer, (int64_t)number);
		return;
	}

	char text[48];
	locale_t callers = uselocale(c_locale());
	for (int precision = 15; precision <= 17; precision++) {
		snprintf(text, sizeof(text), "%.*g", precision, number);
		if (strtod(text, NULL) == number)
			break;
	}
	uselocale(callers);
	buffer_append_text(buffer, text);
}

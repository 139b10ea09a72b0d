#include "daemon/store/decimal.h"

#include <inttypes.h>

#define BILLION INT64_C(1000000000)
#define DIGITS "0123456789"

enum {
	DIGITS_MAX = 9
};

static int64_t power_of_ten(int exponent)
{
	int64_t power = 1;

	while (exponent-- > 0)
		power *= 10;
	return power;
}

struct decimal decimal_of_billionths(int64_t billionths, int places)
{
	int64_t borrow = billionths % BILLION < 0;

	return (struct decimal){billionths / BILLION - borrow,
				billionths % BILLION + borrow * BILLION, places};
}

int decimal_parse(const char *text, struct decimal *decimal, struct problem *problem)
{
	const char *whole = text + (*text == '-' || *text == '+');
	size_t digits = strspn(whole, DIGITS);
	char separator = whole[digits];
	const char *fraction = whole + digits + (separator == '.' || separator == ',');
	size_t places = strspn(fraction, DIGITS);
	int64_t units = 0;

	if (digits + places == 0 || (fraction[places] && !strchr(".,' ", fraction[places])))
		return problem_set(problem, -EINVAL,
				   "value '%s' is not an amount such as 0.50, with no currency",
				   text);
	if (fraction[places])
		return problem_set(problem, -EINVAL,
				   "value '%s' must be written without separators of thousands",
				   text);
	if (separator == ',' && places == 3 && digits >= 1 && digits <= 3 && *whole != '0')
		return problem_set(problem, -EINVAL,
				   "value '%s' is ambiguous: write %.*s%s or %.*s.%s", text,
				   (int)(fraction - text) - 1, text, fraction,
				   (int)(fraction - text) - 1, text, fraction);
	if (digits > DIGITS_MAX || places > DIGITS_MAX)
		return problem_set(problem, -EINVAL,
				   "value '%s' may have 9 digits before its point, and 9 after",
				   text);

	for (const char *next = whole; *next; next++)
		if (*next >= '0')
			units = units * 10 + (*next - '0');
	units *= power_of_ten(DIGITS_MAX - (int)places);
	*decimal = decimal_of_billionths(*text == '-' ? -units : units, (int)places);
	return 0;
}

void decimal_add(struct decimal *sum, struct decimal term)
{
	int64_t billionths = sum->billionths + term.billionths;

	sum->whole += term.whole + billionths / BILLION;
	sum->billionths = billionths % BILLION;
	sum->places = term.places > sum->places ? term.places : sum->places;
}

void decimal_format(struct decimal decimal, struct buffer *buffer)
{
	bool negative = decimal.whole < 0;
	int64_t whole = negative ? -(decimal.whole + 1) : decimal.whole;
	int64_t billionths = negative ? BILLION - decimal.billionths : decimal.billionths;
	int64_t unit = power_of_ten(DIGITS_MAX - decimal.places);
	int64_t units = (billionths + unit - 1) / unit;

	buffer_printf(buffer, "%s%" PRId64, negative ? "-" : "", whole + units * unit / BILLION);
	if (decimal.places > 0)
		buffer_printf(buffer, ".%0*" PRId64, decimal.places, units % (BILLION / unit));
}

int decimal_places_of(const char *currency)
{
	if (strstr("BIF CLP DJF GNF ISK JPY KMF KRW PYG RWF UGX VND VUV XAF XOF XPF", currency))
		return 0;
	return strstr("BHD IQD JOD KWD LYD OMR TND", currency) ? 3 : 2;
}

int decimal_parse_money(const char *text, const char *currency, struct decimal *decimal,
			struct problem *problem)
{
	int places = decimal_places_of(currency);
	struct decimal read = {0};

	if (decimal_parse(text, &read, problem))
		return -EINVAL;
	if (*currency && read.places > places)
		return problem_set(problem, -EINVAL,
				   "value '%s' has more decimals than %s, which has %d; write "
				   "thousands with no separator",
				   text, currency, places);
	*decimal = read;
	return 0;
}

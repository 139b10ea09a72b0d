/* Exact decimals: the value of a coin, and sums that would not fit 64 bits of nanoseconds. */
#pragma once

#include <stdint.h>

#include "common/buffer.h"
#include "common/problem.h"

/* It is whole + billionths / 10^9. All zeroes is 0. */
struct decimal {
	int64_t whole;
	int64_t billionths; /* from 0 to 999,999,999, also in a negative number */
	int places;         /* how many are written: the most that any term of the sum had */
};

/* Reads `0.50`, `0,50`, `2` or `-1.5`, with up to 9 digits on each side. */
int decimal_parse(const char *text, struct decimal *decimal, struct problem *problem);

struct decimal decimal_of_billionths(int64_t billionths, int places);
void decimal_add(struct decimal *sum, struct decimal term);

/* Rounds away from zero, if it has more places than it writes. */
void decimal_format(struct decimal decimal, struct buffer *buffer);

/* How many decimals an amount in this currency has, by its ISO 4217 code; 0 for "". */
int decimal_places_of(const char *currency);

/* As decimal_parse(), but refuses more decimals than the currency has, unless that is empty. */
int decimal_parse_money(const char *text, const char *currency, struct decimal *decimal,
			struct problem *problem);

/* The keys of a [button]: one key, a chord such as KEY_1+KEY_2, or a sequence with spaces between.
 */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "common/problem.h"

#define COMBINATION_KEYS_MAX 16

struct combination {
	uint16_t codes[COMBINATION_KEYS_MAX]; /* the kernel's */
	unsigned count;
	bool sequence; /* one after another; otherwise all are down at once */
};

int combination_parse(const char *text, struct combination *combination, struct problem *problem);

bool combination_has(const struct combination *combination, unsigned code);

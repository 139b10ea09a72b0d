/* A set of options, by their indices in one table. All zeroes is empty. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "generated/enums.h"

#define OPTION_SET_WORDS ((OPTIONS_MAX + 63) / 64)

struct option_set {
	uint64_t words[OPTION_SET_WORDS];
};

static inline bool option_set_has(struct option_set set, size_t index)
{
	return set.words[index / 64] >> index % 64 & 1;
}

static inline void option_set_add(struct option_set *set, size_t index)
{
	set->words[index / 64] |= UINT64_C(1) << index % 64;
}

static inline void option_set_remove(struct option_set *set, size_t index)
{
	set->words[index / 64] &= ~(UINT64_C(1) << index % 64);
}

static inline struct option_set option_set_union(struct option_set a, struct option_set b)
{
	for (size_t i = 0; i < OPTION_SET_WORDS; i++)
		a.words[i] |= b.words[i];
	return a;
}

static inline struct option_set option_set_without(struct option_set a, struct option_set b)
{
	for (size_t i = 0; i < OPTION_SET_WORDS; i++)
		a.words[i] &= ~b.words[i];
	return a;
}

static inline bool option_set_is_empty(struct option_set set)
{
	uint64_t any = 0;

	for (size_t i = 0; i < OPTION_SET_WORDS; i++)
		any |= set.words[i];
	return !any;
}

static inline size_t option_set_count(struct option_set set)
{
	size_t count = 0;

	for (size_t i = 0; i < OPTION_SET_WORDS; i++)
		count += (size_t)__builtin_popcountll(set.words[i]);
	return count;
}

/* The first member from `index` on, or OPTIONS_MAX. */
static inline size_t option_set_next(struct option_set set, size_t index)
{
	for (; index < OPTIONS_MAX; index = (index / 64 + 1) * 64)
		if (set.words[index / 64] >> index % 64)
			return index + (size_t)__builtin_ctzll(set.words[index / 64] >> index % 64);
	return OPTIONS_MAX;
}

#define FOR_EACH_OPTION(index, set)                                                                \
	for (size_t index = option_set_next(set, 0); (index) < OPTIONS_MAX;                        \
	     (index) = option_set_next(set, (index) + 1))

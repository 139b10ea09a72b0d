/* Keeping a request's options in the members of a struct, and writing them out again. */
#pragma once

#include <stddef.h>

#include "protocol/limit.h"
#include "protocol/options.h"

/* The member has the type that struct value gives the option, or is an array for its text. */
struct option_slot {
	size_t option;
	size_t offset;
	size_t size; /* 0 ends a list */
};

/*
 * NOUN_OPTION_SLOTS(type) has one of these for each row of protocol/ooze.toml that has a `slot`.
 * A member of the wrong size does not compile.
 */
#define OPTION_SLOT(index, type, member, size)                                                     \
	{                                                                                          \
		index, offsetof(type, member),                                                     \
			sizeof(char[sizeof(((type *)0)->member) == (size) ? (int)(size) : -1])     \
	}

/* Copies the options that were given and have a slot, and returns which they are. */
struct option_set option_slots_keep(const struct option_slot *slots,
				    const struct option_table *table, void *kept,
				    const struct options *options);

/* Appends a field for each option of `given` that has a slot. */
void option_slots_format(const struct option_slot *slots, const struct option_table *table,
			 const void *kept, struct option_set given, struct buffer *buffer);

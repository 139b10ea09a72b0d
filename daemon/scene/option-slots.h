/* Keeping a request's options in the members of a struct, and writing them out again. */
#pragma once

#include <stddef.h>

#include "protocol/options.h"

/* The member has the type that struct value gives the option, or is an array for its text. */
struct option_slot {
	size_t option;
	size_t offset;
	size_t size; /* 0 ends a list */
};

#define OPTION_SLOT(index, type, member)                                                           \
	{                                                                                          \
		index, offsetof(type, member), sizeof(((type *)NULL)->member)                      \
	}

/* Copies the options that were given and have a slot, and returns their bits. */
uint64_t option_slots_keep(const struct option_slot *slots, const struct option_table *table,
			   void *kept, const struct options *options);

/* Appends a field for each bit of `given` that has a slot. */
void option_slots_format(const struct option_slot *slots, const struct option_table *table,
			 const void *kept, uint64_t given, struct buffer *buffer);

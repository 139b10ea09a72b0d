/*
 * Counted references to images or to spaces. They go by name, and outlast the object: whatever
 * names an image that was removed shows it again once it is set again. A rollback restores them.
 */
#pragma once

#include "daemon/scene/object-table.h"

struct reference {
	struct object object;
	int count;
	int stored_count; /* of those, from persistent objects */
};

extern const struct object_type reference_type;

/* Takes one with a `change` of 1, and gives it up with -1. The empty name refers to nothing. */
void references_change(struct object_table *references, const char *name, int change, bool stored);

/* What a persistent object refers to is stored with it, and cannot be removed. */
bool references_are_stored(const struct object_table *references, const char *name);

/* Fails if the pattern is just the name of one of the objects, and that is stored. */
int references_allow_removal(const struct object_table *references,
			     const struct object_table *objects, const char *pattern,
			     struct problem *problem);

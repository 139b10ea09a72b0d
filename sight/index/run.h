/* The segments that one request gave to a name: what the index takes in and lets go of as a whole.
 */
#pragma once

#include <sys/queue.h>

#include "sight/geometry.h"

/* How points make segments. */
enum sight_joining {
	SIGHT_JOIN_OPEN,
	SIGHT_JOIN_CLOSED,
	SIGHT_JOIN_PAIRS,
};

struct sight_run {
	size_t references;
	size_t first_number; /* of its first segment, among those of its name */
	size_t count;
	bool keeps_segments; /* even once a tree has them, for sight_run_copy() */

	/* The index's own. */
	struct sight_segment *segments; /* until a tree has them */
	struct sight_tree *tree;
	uint64_t removed_in; /* the first edition of the index that lacks it */
	bool waiting;
	LIST_ENTRY(sight_run) waiting_link;
	SLIST_ENTRY(sight_run) removed_link;

	char name[];
};

size_t sight_segment_count(size_t point_count, enum sight_joining joining);

/*
 * Makes a run of two or more points, which `point_at` fetches from `points`. The caller holds its
 * one reference. NULL if memory ran out.
 */
struct sight_run *sight_run_create(const char *name, size_t first_number, const void *points,
				   struct sight_point (*point_at)(const void *points, size_t index),
				   size_t point_count, enum sight_joining joining);

/* A run with the same segments, which no index has taken. NULL if memory ran out. */
struct sight_run *sight_run_copy(const struct sight_run *run);

void sight_run_release(struct sight_run *run);

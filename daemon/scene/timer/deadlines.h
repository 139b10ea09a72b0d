/* Objects in order of time: a balanced tree of deadlines, which the objects hold. */
#pragma once

#include "daemon/scene/object-table.h"

/* All zeroes is in no tree. */
struct deadline {
	RB_ENTRY(deadline) link;
	struct deadlines *deadlines;
	struct object *object;
	int64_t at_ns;
};

/* All zeroes is empty. At equal times the oldest object is first, unless it goes `by_name`. */
struct deadlines {
	RB_HEAD(deadline_tree, deadline) tree;
	bool by_name;
};

/* Takes the deadline out of any tree, and puts it in this one unless `at_ns` is NEVER. */
void deadlines_set(struct deadlines *deadlines, struct deadline *deadline, struct object *object,
		   int64_t at_ns);

/* NULL if it is empty. */
const struct deadline *deadlines_first(struct deadlines *deadlines);
const struct deadline *deadlines_next(const struct deadline *deadline);

size_t deadlines_count_due(struct deadlines *deadlines, int64_t now_ns);

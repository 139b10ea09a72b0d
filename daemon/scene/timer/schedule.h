/* Objects in order of time: a balanced tree of deadlines, which the objects hold. */
#pragma once

#include "daemon/scene/object-table.h"

/* All zeroes is in no schedule. */
struct deadline {
	RB_ENTRY(deadline) link;
	struct schedule *schedule;
	struct object *object;
	int64_t at_ns;
};

/* All zeroes is empty. At equal times the oldest object is first, unless it goes `by_name`. */
struct schedule {
	RB_HEAD(deadline_tree, deadline) tree;
	bool by_name;
};

/* Takes the deadline out of any schedule, and puts it in this one unless `at_ns` is NEVER. */
void schedule_set(struct schedule *schedule, struct deadline *deadline, struct object *object,
		  int64_t at_ns);

/* NULL if it is empty. */
const struct deadline *schedule_first(struct schedule *schedule);
const struct deadline *schedule_next(const struct deadline *deadline);

size_t schedule_count_due(struct schedule *schedule, int64_t now_ns);

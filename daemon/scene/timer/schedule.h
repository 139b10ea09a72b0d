/* Objects in order of time: a balanced tree of appointments, which the objects hold. */
#pragma once

#include "daemon/scene/object-table.h"

/* All zeroes is in no schedule. */
struct appointment {
	RB_ENTRY(appointment) link;
	struct schedule *schedule;
	struct object *object;
	int64_t at_ns;
};

/* All zeroes is empty. At equal times the oldest object is first, unless it goes `by_name`. */
struct schedule {
	RB_HEAD(appointment_tree, appointment) tree;
	bool by_name;
};

/* Takes the appointment out of any schedule, and puts it in this one unless `at_ns` is NEVER. */
void schedule_set(struct schedule *schedule, struct appointment *appointment, struct object *object,
		  int64_t at_ns);

/* NULL if it is empty. */
const struct appointment *schedule_first(struct schedule *schedule);
const struct appointment *schedule_next(const struct appointment *appointment);

size_t schedule_count_due(struct schedule *schedule, int64_t now_ns);

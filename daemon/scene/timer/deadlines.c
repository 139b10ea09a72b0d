#include "daemon/scene/timer/deadlines.h"

#include <string.h>

static int compare(const struct deadline *a, const struct deadline *b)
{
	if (a->at_ns != b->at_ns)
		return a->at_ns < b->at_ns ? -1 : 1;
	if (a->deadlines->by_name && strcmp(a->object->name, b->object->name) != 0)
		return strcmp(a->object->name, b->object->name);
	return a->object->serial < b->object->serial ? -1 : 1;
}

RB_GENERATE_INTERNAL(deadline_tree, deadline, link, compare, static inline)

void deadlines_set(struct deadlines *deadlines, struct deadline *deadline, struct object *object,
		   int64_t at_ns)
{
	if (deadline->deadlines)
		RB_REMOVE(deadline_tree, &deadline->deadlines->tree, deadline);
	*deadline = (struct deadline){.object = object, .at_ns = at_ns};
	if (at_ns == NEVER)
		return;
	deadline->deadlines = deadlines;
	RB_INSERT(deadline_tree, &deadlines->tree, deadline);
}

const struct deadline *deadlines_first(struct deadlines *deadlines)
{
	return RB_MIN(deadline_tree, &deadlines->tree);
}

const struct deadline *deadlines_next(const struct deadline *deadline)
{
	return RB_NEXT(deadline_tree, NULL, (struct deadline *)deadline);
}

size_t deadlines_count_due(struct deadlines *deadlines, int64_t now_ns)
{
	size_t count = 0;

	for (struct deadline *deadline = RB_MIN(deadline_tree, &deadlines->tree);
	     deadline && deadline->at_ns <= now_ns;
	     deadline = RB_NEXT(deadline_tree, NULL, deadline))
		count++;
	return count;
}

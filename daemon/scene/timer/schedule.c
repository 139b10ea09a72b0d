#include "daemon/scene/timer/schedule.h"

#include <string.h>

static int compare(const struct appointment *a, const struct appointment *b)
{
	if (a->at_ns != b->at_ns)
		return a->at_ns < b->at_ns ? -1 : 1;
	if (a->schedule->by_name && strcmp(a->object->name, b->object->name) != 0)
		return strcmp(a->object->name, b->object->name);
	return a->object->serial < b->object->serial ? -1 : 1;
}

RB_GENERATE_INTERNAL(appointment_tree, appointment, link, compare, static inline)

void schedule_set(struct schedule *schedule, struct appointment *appointment, struct object *object,
		  int64_t at_ns)
{
	if (appointment->schedule)
		RB_REMOVE(appointment_tree, &appointment->schedule->tree, appointment);
	*appointment = (struct appointment){.object = object, .at_ns = at_ns};
	if (at_ns == NEVER)
		return;
	appointment->schedule = schedule;
	RB_INSERT(appointment_tree, &schedule->tree, appointment);
}

const struct appointment *schedule_first(struct schedule *schedule)
{
	return RB_MIN(appointment_tree, &schedule->tree);
}

const struct appointment *schedule_next(const struct appointment *appointment)
{
	return RB_NEXT(appointment_tree, NULL, (struct appointment *)appointment);
}

size_t schedule_count_due(struct schedule *schedule, int64_t now_ns)
{
	size_t count = 0;

	for (struct appointment *appointment = RB_MIN(appointment_tree, &schedule->tree);
	     appointment && appointment->at_ns <= now_ns;
	     appointment = RB_NEXT(appointment_tree, NULL, appointment))
		count++;
	return count;
}

#include "daemon/scene/timer/schedule.h"

#include <stdlib.h>
#include <string.h>

#include "daemon/memory.h"

void schedule_finish(struct schedule *schedule)
{
	free(schedule->heap);
}

static bool comes_first(const struct schedule *schedule, const struct appointment *a,
			const struct appointment *b)
{
	if (a->at_ns != b->at_ns)
		return a->at_ns < b->at_ns;
	if (schedule->order == ORDER_SPENT)
		return strcmp(a->timer->object.name, b->timer->object.name) < 0;
	return a->timer->object.serial < b->timer->object.serial;
}

static void put(struct schedule *schedule, size_t place, struct appointment appointment)
{
	schedule->heap[place] = appointment;
	appointment.timer->places[schedule->order] = place;
}

/* Moves a vacant place up or down until the appointment belongs there. */
static void fill(struct schedule *schedule, size_t place, struct appointment appointment)
{
	const struct appointment *heap = schedule->heap;

	for (; place > 1 && comes_first(schedule, &appointment, &heap[place / 2]); place /= 2)
		put(schedule, place, heap[place / 2]);
	for (size_t child = 2 * place; child <= schedule->count; place = child, child *= 2) {
		child += child < schedule->count &&
			 comes_first(schedule, &heap[child + 1], &heap[child]);
		if (!comes_first(schedule, &heap[child], &appointment))
			break;
		put(schedule, place, heap[child]);
	}
	put(schedule, place, appointment);
}

void schedule_set(struct schedule *schedule, struct timer *timer, int64_t at_ns)
{
	size_t place = timer->places[schedule->order];

	if (at_ns == NEVER) {
		timer->places[schedule->order] = 0;
		if (place && place < schedule->count--)
			fill(schedule, place, schedule->heap[schedule->count + 1]);
		return;
	}
	if (!place) {
		place = ++schedule->count;
		schedule->heap = memory_reserve(schedule->heap, &schedule->capacity, place + 1,
						sizeof(*schedule->heap));
	}
	fill(schedule, place, (struct appointment){at_ns, timer});
}

/* Goes depth first, and turns back at each that is not due. */
size_t schedule_count_due(const struct schedule *schedule, int64_t now_ns)
{
	size_t count = 0;

	for (size_t place = 1;;) {
		if (place <= schedule->count && schedule->heap[place].at_ns <= now_ns) {
			count++;
			place *= 2;
			continue;
		}
		while (place % 2)
			place /= 2;
		if (place++ == 0)
			return count;
	}
}

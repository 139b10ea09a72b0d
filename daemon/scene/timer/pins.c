#include "daemon/scene/timer/pins.h"

struct pinning {
	struct timers *timers;
	int64_t asked_ns;
};

static void pin_name(const struct pinning *pinning, const char *name)
{
	struct timers *timers = pinning->timers;

	if (object_table_find(&timers->pins, name))
		return;

	struct pin *pin = object_table_insert(&timers->pins, name, NULL);
	struct timer *timer = object_table_find(&timers->table, name);
	pin->asked_ns = pinning->asked_ns;
	if (timer)
		timers_reschedule(timers, timer);
}

static int pin_if_persistent(void *object, void *pinning)
{
	const struct timer *timer = object;

	if (timer->options.persist)
		pin_name(pinning, timer->object.name);
	return 0;
}

void timers_pin(struct scene *scene, const char *name, int64_t asked_ns)
{
	pin_name(&(struct pinning){timers_of(scene), asked_ns}, name);
}

void timers_pin_persistent(struct scene *scene, const char *pattern, int64_t asked_ns)
{
	object_table_each(timers_table(scene), pattern, pin_if_persistent,
			  &(struct pinning){timers_of(scene), asked_ns}, NULL);
}

void timers_unpin_all(struct scene *scene)
{
	struct object_table released = timers_of(scene)->pins;

	object_table_init(&timers_of(scene)->pins, released.type, NULL);
	timers_reschedule_named(timers_of(scene), &released);
	object_table_finish(&released);
}

static int stop_at_first(void *object, void *data)
{
	return -EALREADY;
}

bool timers_are_pinned(const struct scene *scene, const char *pattern)
{
	return object_table_each(&timers_of(scene)->pins, pattern, stop_at_first, NULL, NULL) ==
	       -EALREADY;
}

void timers_count_from(struct scene *scene, int64_t asked_ns)
{
	timers_of(scene)->asked_ns = asked_ns;
}

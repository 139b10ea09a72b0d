#include "daemon/scene/timer/pins.h"

#include "common/text.h"

struct pinning {
	struct timers *timers;
	int64_t asked_ns;
};

static void pin_name(const struct pinning *pinning, const char *name)
{
	struct timers *timers = pinning->timers;

	if (object_table_find(&timers->pins, name))
		return;

	struct pin *pin = object_table_add(&timers->pins, name);
	struct timer *timer = object_table_find(&timers->table, name);
	pin->asked_ns = pinning->asked_ns;
	if (timer)
		timers_reschedule(timers, timer);
}

static int pin_match(void *object, void *pinning)
{
	pin_name(pinning, ((struct object *)object)->name);
	return 0;
}

void timers_pin(struct scene *scene, const char *pattern, int64_t asked_ns)
{
	struct pinning pinning = {timers_of(scene), asked_ns};

	if (text_is_pattern(pattern))
		object_table_each(&pinning.timers->persistent, pattern, pin_match, &pinning, NULL);
	else
		pin_name(&pinning, pattern);
}

void timers_note_being_stored(struct scene *scene, const char *name)
{
	struct pin *pin = object_table_find(&timers_of(scene)->pins, name);

	pin->is_being_stored = true;
}

void timers_unpin_all(struct scene *scene)
{
	struct object_table released = timers_of(scene)->pins;

	object_table_init(&timers_of(scene)->pins, released.type, NULL);
	timers_reschedule_named(timers_of(scene), &released);
	object_table_finish(&released);
}

bool timers_are_pinned(const struct scene *scene, const char *pattern)
{
	return object_table_has_match(&timers_of(scene)->pins, pattern);
}

void timers_each_pin(const struct scene *scene, const char *pattern,
		     int (*visit)(void *pin, void *data), void *data)
{
	object_table_each(&timers_of(scene)->pins, pattern, visit, data, NULL);
}

#include "daemon/scene/timer/timers.h"

/* A disk that hangs must not give free play. */
#define PIN_LIMIT_NS (2 * NS_PER_SECOND)

/* While a timer is run, the daemon wakes so often that a longer gap can only be a stall. */
#define HEARTBEAT_NS (NS_PER_SECOND / 2)

struct timers *timers_of(const struct scene *scene)
{
	return scene_state(scene, &timer_kind);
}

struct object_table *timers_table(const struct scene *scene)
{
	return &timers_of(scene)->table;
}

const struct timer *timers_next_drawn(const struct scene *scene, const struct timer *previous)
{
	const struct appointment *next = previous ? schedule_next(&previous->drawn)
						  : schedule_first(&timers_of(scene)->drawn);

	return next ? (const struct timer *)next->object : NULL;
}

struct styles *timers_styles(const struct scene *scene)
{
	return &timers_of(scene)->styles;
}

struct journal *timers_journal(const struct scene *scene)
{
	return &timers_of(scene)->journal;
}

const struct pin *timers_find_pin(const struct timers *timers, const struct timer *timer)
{
	return object_table_find(&timers->pins, timer->object.name);
}

int64_t timers_due_ns(const struct timers *timers, const struct timer *timer)
{
	const struct pin *pin = timers_find_pin(timers, timer);
	int64_t at_ns = timer_event_ns(timer);

	if (pin && at_ns < pin->asked_ns + PIN_LIMIT_NS &&
	    timers->scene->now_ns < pin->asked_ns + PIN_LIMIT_NS)
		return pin->asked_ns + PIN_LIMIT_NS;
	return at_ns;
}

bool timers_watch_for_stalls(const struct timers *timers, const struct timer *timer)
{
	return timers->forgives_stalls && timer->runs > 0 && timer_is_ticking(timer);
}

static int64_t wake_ns(const struct timers *timers, const struct timer *timer)
{
	int64_t at_ns = timers_due_ns(timers, timer);
	int64_t beat_ns = timers->scene->now_ns + HEARTBEAT_NS;

	return timers_watch_for_stalls(timers, timer) && beat_ns < at_ns ? beat_ns : at_ns;
}

void timers_reschedule(struct timers *timers, struct timer *timer)
{
	const struct placement *placement = &timer->options.placement;
	bool is_drawn = !placement->hidden || placement->fade_ns > 0 || placement->blink_ns > 0;

	if (is_drawn != (timer->drawn.schedule != NULL))
		schedule_set(&timers->drawn, &timer->drawn, &timer->object, is_drawn ? 0 : NEVER);
	if (timer_state(timer) != TIMER_EXPIRED || timer->options.persist ||
	    timer->options.protected || timer_is_idle(timer))
		schedule_set(&timers->due, &timer->appointment, &timer->object,
			     wake_ns(timers, timer));
	else
		schedule_set(&timers->spent, &timer->appointment, &timer->object,
			     timer->finished_ns == NEVER ? NEVER - 1 : timer->finished_ns);
}

void timers_reschedule_named(struct timers *timers, const struct object_table *names)
{
	FOR_EACH_OBJECT(const struct object, object, names) {
		struct timer *timer = object_table_find(&timers->table, object->name);

		if (timer)
			timers_reschedule(timers, timer);
	}
}

void timers_forgive_stalls(struct scene *scene)
{
	timers_of(scene)->forgives_stalls = true;
}

enum timers_drift timers_drift(const struct scene *scene)
{
	return timers_of(scene)->drift;
}

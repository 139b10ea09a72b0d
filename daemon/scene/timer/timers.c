#include "daemon/scene/timer/timers.h"

#include "common/text.h"

/* A disk that hangs must not give free play. */
#define PIN_LIMIT_NS (2 * NS_PER_SECOND)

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
	const struct deadline *next = previous ? deadlines_next(&previous->drawn)
					       : deadlines_first(&timers_of(scene)->drawn);

	return next ? (const struct timer *)next->object : NULL;
}

struct styles *timers_styles(const struct scene *scene)
{
	return &timers_of(scene)->styles;
}

bool timers_reserve(const struct scene *scene, const char *name)
{
	return text_match("*/continue", name) || styles_find(&timers_of(scene)->sections, name) ||
	       object_table_find(&timers_of(scene)->followed, name) ||
	       object_table_protects(&timers_of(scene)->followed, name);
}

bool timers_any_persist(const struct scene *scene, const char *pattern)
{
	return object_table_has_match(&timers_of(scene)->persistent, pattern);
}

bool timers_would_persist(const struct scene *scene, const struct request *request)
{
	return request->spec->options == &timer_option_table &&
	       styles_give_flag(timers_styles(scene), &request->options, TIMER_OPTION_PERSIST);
}

bool timers_is_failing(const struct scene *scene, const char *name)
{
	const struct timers *timers = timers_of(scene);

	if (!timers->storage.is_failing)
		return false;

	const struct timer *timer = object_table_find(&timers->table, name);
	const struct options *section = styles_find(&timers->sections, name);
	return timer ? timer->options.persist
		     : section && styles_give_flag(&timers->styles, section, TIMER_OPTION_PERSIST);
}

/* Free play is shown in place of the states that would stop a game. */
unsigned timers_conditions(const struct scene *scene, const char *name, const struct timer *timer,
			   const struct timer_view *view)
{
	static const unsigned states[] = {
		[TIMER_RUNNING] = WHEN_RUNNING,
		[TIMER_PAUSED] = WHEN_PAUSED,
		[TIMER_ARMED] = WHEN_ARMED,
		[TIMER_EXPIRED] = WHEN_EXPIRED,
	};
	unsigned failing = timers_is_failing(scene, name) ? WHEN_FAILING : 0;

	if (!timer)
		return failing;

	unsigned met = states[view->state] | (view->warning ? WHEN_WARNING : 0) |
		       (view->shown ? WHEN_SHOWN : 0);
	if (timer->options.free_play)
		return met | WHEN_FREE;
	return met | failing | (timer->paused ? WHEN_HALTED : 0) |
	       (view->remaining_ns == 0 && !timer_is_stopwatch(timer) && !failing ? WHEN_EMPTY : 0);
}

const struct pin *timers_find_pin(const struct timers *timers, const struct timer *timer)
{
	return object_table_find(&timers->pins, timer->object.name);
}

/*
 * When its next event may be announced. Once its pin has lapsed, that is when it happens. An event
 * from before the pin does not wait, or requests that overlap would put it off for ever.
 */
static int64_t due_ns(const struct timers *timers, const struct timer *timer)
{
	const struct pin *pin = timers_find_pin(timers, timer);
	int64_t at_ns = timer_event_ns(timer);

	if (pin && at_ns >= pin->asked_ns && at_ns < pin->asked_ns + PIN_LIMIT_NS &&
	    timers->scene->now_ns < pin->asked_ns + PIN_LIMIT_NS)
		return pin->asked_ns + PIN_LIMIT_NS;
	return at_ns;
}

void timers_reschedule(struct timers *timers, struct timer *timer)
{
	const struct placement *placement = &timer->options.placement;
	bool is_drawn = !placement->hidden || placement->fade_ns > 0 || placement->blink_ns > 0;

	if (is_drawn != (timer->drawn.deadlines != NULL))
		deadlines_set(&timers->drawn, &timer->drawn, &timer->object, is_drawn ? 0 : NEVER);
	if (timer_state(timer) != TIMER_EXPIRED || timer->options.persist ||
	    timer->options.protected || timer->options.overtime || timer_is_idle(timer))
		deadlines_set(&timers->due, &timer->deadline, &timer->object,
			      due_ns(timers, timer));
	else
		deadlines_set(&timers->spent, &timer->deadline, &timer->object,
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

#include "daemon/scene/widget/presence.h"

#include <stdlib.h>

#include "daemon/memory.h"
#include "daemon/scene/timer/timers.h"

/* `when=shown` may name a timer that has a `when` of its own, even in a circle. */
#define CHAIN_MAX 8

/* Of a timer that fades or blinks. It outlasts the timer for as long as that fades out. */
struct fading_timer {
	struct object object;
	struct fade fade;
	struct timer timer; /* these two as it was last on show */
	struct timer_view view;
};

struct presence {
	struct object_table fading;
	uint64_t newest_serial; /* of the timers, at the last frame */
};

static unsigned conditions_of(const struct timer_view *view)
{
	static const unsigned states[] = {
		[TIMER_RUNNING] = WHEN_RUNNING,
		[TIMER_PAUSED] = WHEN_PAUSED,
		[TIMER_ARMED] = WHEN_ARMED,
		[TIMER_EXPIRED] = WHEN_EXPIRED,
	};

	return states[view->state] | (view->warning ? WHEN_WARNING : 0) |
	       (view->shown ? WHEN_SHOWN : 0) | (view->remaining_ns == 0 ? WHEN_EMPTY : 0);
}

/* When time alone may next change one of these conditions. */
static int64_t conditions_change_ns(const struct timer *timer, const struct timer_view *view,
				    unsigned conditions)
{
	const struct timer_options *options = &timer->options;
	int64_t first_ns = timer_time_of_ns(timer, 0);

	if (conditions & WHEN_WARNING && options->warn_ns < view->remaining_ns)
		lower_time(&first_ns, timer_time_of_ns(timer, options->warn_ns));
	if (conditions & WHEN_SHOWN && options->show_last_ns < view->remaining_ns)
		lower_time(&first_ns, timer_time_of_ns(timer, options->show_last_ns));
	if (conditions & WHEN_SHOWN && view->finish_age_ns >= 0)
		lower_time(&first_ns, timer->finished_ns + TIMER_FINISH_NS);
	return first_ns;
}

static bool holds(const struct scene *scene, const struct placement *placement,
		  const struct timer *self, int64_t *change_ns)
{
	for (int i = 0; i < CHAIN_MAX && placement->when; i++) {
		const struct timer *timer =
			*placement->timer ? object_table_find(timers_table(scene), placement->timer)
					  : self;
		if (!timer)
			return false;

		struct timer_view view = timer_view(timer, scene->now_ns);
		unsigned met = conditions_of(&view) & placement->when;
		lower_time(change_ns, conditions_change_ns(timer, &view, placement->when));
		if (met != WHEN_SHOWN)
			return met != 0;
		placement = &timer->options.placement;
		self = timer;
	}
	return true;
}

bool presence_when_holds(const struct scene *scene, const struct placement *placement,
			 int64_t *change_ns)
{
	return holds(scene, placement, NULL, change_ns);
}

bool presence_condition_holds(const struct scene *scene, const struct timer *timer)
{
	return holds(scene, &timer->options.placement, timer, &(int64_t){NEVER});
}

static void *create(struct scene *scene)
{
	static const struct object_type type = {"fading timer", sizeof(struct fading_timer),
						.limit = 2 * (size_t)LIMIT_TIMERS};
	struct presence *presence = memory_new(sizeof(*presence));

	object_table_init(&presence->fading, &type, NULL);
	return presence;
}

static void destroy(void *state)
{
	struct presence *presence = state;

	object_table_finish(&presence->fading);
	free(presence);
}

const struct scene_kind presence_kind = {create, .destroy = destroy};

static bool fades(const struct timer *timer)
{
	return timer->options.placement.fade_ns > 0 || timer->options.placement.blink_ns > 0;
}

/* NULL if the timer neither fades nor blinks, or too many others do. */
static struct fading_timer *follow(struct presence *presence, const struct timer *timer, bool on)
{
	if (!fades(timer))
		return NULL;

	struct fading_timer *fading = object_table_find(&presence->fading, timer->object.name);
	if (fading)
		return fading;

	/* One that was on show before it was given a fade must not fade in again. */
	fading = object_table_insert(&presence->fading, timer->object.name, NULL);
	if (fading && on && timer->object.serial <= presence->newest_serial &&
	    timer->remaining_ns != timer->duration_ns)
		fading->fade = (struct fade){.on = true, .level = 1};
	return fading;
}

static void remember(struct fading_timer *fading, const struct timer *timer,
		     const struct timer_view *view)
{
	fading->timer = *timer;
	fading->view = *view;
	fading->view.label = view->label == timer->options.expired_label
				     ? fading->timer.options.expired_label
				     : fading->timer.options.label;
}

int64_t timers_each_present(const struct scene *scene,
			    void (*visit)(const struct timer *timer, const struct timer_view *view,
					  double opacity, void *data),
			    void *data)
{
	struct presence *presence = scene_state(scene, &presence_kind);
	int64_t next_ns = NEVER;

	for (const struct timer *timer = NULL; (timer = timers_next_drawn(scene, timer));) {
		const struct placement *placement = &timer->options.placement;
		struct timer_view view = timer_view(timer, scene->now_ns);
		int64_t due_ns = NEVER;
		bool allowed = !placement->hidden && holds(scene, placement, timer, &due_ns);
		bool on = allowed && view.shown;
		struct fading_timer *fading = follow(presence, timer, on);

		lower_time(&next_ns, due_ns);
		if (allowed)
			lower_time(&next_ns, view.next_change_ns);
		if (!fading && on)
			visit(timer, &view, placement->opacity, data);
		if (!fading)
			continue;

		/* One that input has set back fades out with the digits that it had. */
		if (on || view.remaining_ns <= fading->view.remaining_ns)
			remember(fading, timer, &view);
		fade_update(&fading->fade, placement, on, scene->now_ns);
		lower_time(&due_ns, conditions_change_ns(timer, &view, WHEN_SHOWN));
		fading->fade.due_ns = due_ns;
	}
	presence->newest_serial = timers_table(scene)->last_serial;

	FOR_EACH_OBJECT(struct fading_timer, fading, &presence->fading) {
		const struct timer *timer =
			object_table_find(timers_table(scene), fading->object.name);
		const struct placement *placement = &fading->timer.options.placement;

		if (!timer)
			fade_update(&fading->fade, placement, false, scene->now_ns);
		if (timer ? !fades(timer) : !fade_is_present(&fading->fade)) {
			object_table_remove(&presence->fading, fading);
			continue;
		}
		if (fade_is_present(&fading->fade))
			visit(&fading->timer, &fading->view, fade_opacity(&fading->fade, placement),
			      data);
		lower_time(&next_ns, fade_next_change_ns(&fading->fade));
	}
	return next_ns;
}

/* Whether an object is on show by its `timer` and `when`, and how timers fade and blink. */
#pragma once

#include "daemon/scene/timer/timer.h"
#include "daemon/scene/widget/fade.h"

static inline void lower_time(int64_t *first_ns, int64_t other_ns)
{
	if (other_ns < *first_ns)
		*first_ns = other_ns;
}

/* Whether its `when` holds, or it has none. Lowers `*change_ns` to when time alone may alter that.
 */
bool presence_when_holds(const struct scene *scene, const struct placement *placement,
			 int64_t *change_ns);

/* The same for a timer, whose `when` is about itself unless it names another. */
bool presence_condition_holds(const struct scene *scene, const struct timer *timer);

/* Remembers how far timers have faded. It has no objects of its own. */
extern const struct scene_kind presence_kind;

/*
 * Visits the timers that are on show, with an opacity of 0 in the dark half of a blink, and those
 * that are fading out, as they were last seen. Returns when any next changes, or NEVER.
 */
int64_t timers_each_present(const struct scene *scene,
			    void (*visit)(const struct timer *timer, const struct timer_view *view,
					  double opacity, void *data),
			    void *data);

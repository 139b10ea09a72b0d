/* Whether an object is on show by its own options. Its fade is the view's. */
#pragma once

#include "daemon/scene/timer/timer.h"

/*
 * By `hidden`, `timer` and `when`. `self` is the timer that has this placement, or NULL. Lowers
 * `*change_ns` to when time alone may alter the answer.
 */
bool presence_is_on(const struct scene *scene, const struct placement *placement,
		    const struct timer *self, int64_t *change_ns);

/* When time alone may next change whether a timer's view is `shown`. */
int64_t presence_timer_switch_ns(const struct timer *timer, const struct timer_view *view);

/* If it is hidden because a press on it would reach the program too, what to do; or NULL. */
const char *presence_unkept_advice(const struct scene *scene, const struct object *object,
				   const struct placement *placement, bool under_modal);

/* For `timer get`, which does no layout: whether it and its panels are on. Sets `*advice`. */
bool presence_timer_is_on(const struct scene *scene, const struct timer *timer,
			  const char **advice);

/* The one way in which a request changes a timer: journal.h has the changes. */
#pragma once

#include "daemon/scene/timer/journal.h"

/*
 * Applies it, and emits its events. It joins the timers' journal if the timer is or was persistent,
 * or if they are journalling everything. A start makes the timer if need be; any other change to a
 * timer that has gone returns false.
 */
bool timer_change_apply(struct scene *scene, const struct timer_change *change);

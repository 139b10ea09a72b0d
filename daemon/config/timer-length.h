/* How long a timer is to run, in a request or a section: a duration, or @ and a time. */
#pragma once

#include "daemon/scene/timer/commands.h"

/* As timers_start(). A day that is past gives a duration of 0. */
int timers_start_for(struct scene *scene, const char *name, const struct value *length,
		     const struct options *options, uint64_t owner, struct problem *problem);

/* The scene's timers, and the requests on them. Those that take a pattern act on each match. */
#pragma once

#include "daemon/scene/scene.h"
#include "daemon/scene/timer.h"

struct timers *timers_create(struct scene *scene);
void timers_destroy(struct timers *timers);

/* Of struct timer. Time that passes does not raise its revision. */
const struct roster *timers_roster(const struct scene *scene);

int timers_start(struct scene *scene, const char *name, int64_t duration_ns,
		 const struct options *options, uint64_t owner, struct problem *problem);
int timers_set(struct scene *scene, const char *pattern, const struct options *options,
	       uint64_t owner, struct problem *problem);

/* Input happened: a press, a motion, or `activity`. */
void timers_activity(struct scene *scene);

/* Input, holds and runs. None waits for the disk: holds and runs end with the daemon. */
#pragma once

#include "daemon/scene/timer/timers.h"

/* Input happened: a press, a motion, or `activity`. */
void timers_activity(struct scene *scene);

/* A holder is a connection; its holds are counted. Not inside a transaction. */
int timers_hold(struct scene *scene, const char *pattern, uint64_t holder, struct problem *problem);
int timers_release(struct scene *scene, const char *pattern, uint64_t holder,
		   struct problem *problem);

/* Lets a metered timer run until the connection ends. Not inside a transaction. */
int timers_run(struct scene *scene, const char *name, uint64_t runner, struct problem *problem);

/* Ends all of a connection's holds and runs. */
void timers_drop_holder(struct scene *scene, uint64_t holder);

/* Ends those that came through the draw socket. */
void timer_drop_guests(struct timer *timer);

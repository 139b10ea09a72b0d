/* Input, holds and runs. None waits for the disk: holds and runs end with the daemon. */
#pragma once

#include "daemon/scene/timer/timers.h"

/* Input happened: a press, a motion, or `activity`. */
void timers_activity(struct scene *scene);

/* A holder is a connection; its holds are counted. Not inside a transaction. */
int timers_hold(struct scene *scene, const char *pattern, uint64_t holder, struct problem *problem);
int timers_release(struct scene *scene, const char *pattern, uint64_t holder,
		   struct problem *problem);

/*
 * Lets a metered timer run until it is stopped, or the connection ends. A timer has one exclusive
 * run at most. `tag` is for the usage, and may be empty. Not inside a transaction.
 */
int timers_run(struct scene *scene, const char *name, uint64_t runner, bool exclusive,
	       const char *tag, struct problem *problem);

/* Ends the run, if there is one, as of so long ago: what it has spent since then is refunded. */
int timers_stop(struct scene *scene, const char *name, uint64_t runner, int64_t ago_ns,
		struct problem *problem);

/* Ends all of a connection's holds and runs. */
void timers_drop_holder(struct scene *scene, uint64_t holder);

/* Ends those that came through the draw socket, but for the runs of one that is open to them. */
void timer_drop_draw_clients(struct timer *timer);

/* Whether it has `open-to-run`, and this connection runs it. */
bool timer_is_open_run_of(const struct timer *timer, uint64_t runner);

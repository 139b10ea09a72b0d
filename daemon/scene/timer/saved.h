/* Saving and loading a persistent timer. */
#pragma once

#include "daemon/scene/timer/timers.h"

/* The texts are fields, quoted as on the socket; docs/money.md lists them. */
struct saved_timer {
	const char *name;
	int64_t remaining_ns;
	int64_t duration_ns;
	const char *state;
	const char *options;
};

/* As it stands at `at_ns`. The result points into the timer, and into `texts`, which it replaces.
 */
struct saved_timer timer_save(const struct timer *timer, int64_t at_ns, struct buffer *texts);

/*
 * Makes the timer, or gives its state to the one of that name. A field that makes no sense is a
 * problem, but does not cost the timer its credit.
 */
int timers_load(struct scene *scene, const struct saved_timer *saved, struct problem *problem);

/* Call when all the persistent timers have been saved as they stand now. */
void timers_mark_saved(struct scene *scene);

/*
 * The requests on timers. Each decides what is to change, and applies that through change.h. Those
 * that take a pattern act on each match.
 */
#pragma once

#include "daemon/scene/timer/timers.h"

int timers_start(struct scene *scene, const char *name, int64_t duration_ns, struct until until,
		 const struct options *options, uint64_t owner, struct problem *problem);
int timers_set(struct scene *scene, const char *pattern, const struct options *options,
	       uint64_t owner, struct problem *problem);
int timers_pause(struct scene *scene, const char *pattern, bool paused, struct problem *problem);
int timers_cancel(struct scene *scene, const char *pattern, bool force, struct problem *problem);

/* Spends a charge, and returns how many are left. */
int timers_use(struct scene *scene, const char *name, struct problem *problem);

/* Gives each persistent timer what its style, and its section if it has one, say now. */
void timers_reconfigure(struct scene *scene);

/* What input, `use` or `repeat` will restart it from. The timer may be missing. */
void timers_set_next_duration(struct scene *scene, const char *name, int64_t duration_ns);

struct addition {
	int64_t amount_ns;
	const char *once;  /* these two may be NULL */
	const char *value; /* goes to the first match that is persistent: it was paid once */
	bool force;

	int64_t added_ns; /* results, summed over the matches */
	bool repeated;
};

int timers_add(struct scene *scene, const char *pattern, struct addition *addition,
	       struct problem *problem);

/* Cancels those that are neither persistent nor protected. */
void timers_clear(struct scene *scene, const char *pattern);
void timers_cancel_owned(struct scene *scene, uint64_t owner);

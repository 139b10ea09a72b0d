/* The scene's timers, and the requests on them. Those that take a pattern act on each match. */
#pragma once

#include "daemon/scene/scene.h"
#include "daemon/scene/timer/options.h"

/* Emitted when a timer starts to run for whatever reason. It is for waits, not for watchers. */
#define TIMER_EVENT_RUNNING "running"

extern const struct scene_kind timer_kind;

/* Of struct timer. Time that passes does not raise its revision; an expiry does. */
struct object_table *timers_table(const struct scene *scene);
struct styles *timers_styles(const struct scene *scene);

int timers_start(struct scene *scene, const char *name, int64_t duration_ns,
		 const struct options *options, uint64_t owner, struct problem *problem);
int timers_set(struct scene *scene, const char *pattern, const struct options *options,
	       uint64_t owner, struct problem *problem);
int timers_pause(struct scene *scene, const char *pattern, bool paused, struct problem *problem);
int timers_cancel(struct scene *scene, const char *pattern, struct problem *problem);

struct addition {
	int64_t amount_ns;
	const char *once; /* may be NULL */

	int64_t added_ns; /* results, summed over the matches */
	bool repeated;
};

int timers_add(struct scene *scene, const char *pattern, struct addition *addition,
	       struct problem *problem);

/* A holder is a connection; its holds are counted. Not inside a transaction. */
int timers_hold(struct scene *scene, const char *pattern, uint64_t holder, struct problem *problem);
int timers_release(struct scene *scene, const char *pattern, uint64_t holder,
		   struct problem *problem);

/* Input happened: a press, a motion, or `activity`. */
void timers_activity(struct scene *scene);

/* Brings back a timer that was stored, without events. NULL comes with a problem. */
struct timer *timers_restore(struct scene *scene, const struct timer *stored,
			     struct problem *problem);

size_t timers_count_persistent(const struct scene *scene);

/*
 * Whether, since the last call, a persistent timer has run or changed other than by a request that
 * needed the disk; or has even expired, which should not wait to be written.
 */
enum timers_drift {
	DRIFT_NONE,
	DRIFT_TIME,
	DRIFT_EXPIRY
};
enum timers_drift timers_drift(const struct scene *scene);
void timers_forget_drift(struct scene *scene);

/*
 * A change to a persistent timer is tried, written, and only then made. While one waits, the names
 * that were persistent in a trial are pinned to the instant at which it was asked for: changes to
 * them need the disk and count from then, and their events wait, though not for ever. So what is
 * made is what was written, and a coin that arrives before zero stops the expiry on a slow disk.
 */
void timers_pin(struct scene *scene);
void timers_pin_to(struct scene *scene, int64_t instant_ns);
void timers_unpin(struct scene *scene);

/* The scene's timers, and the requests on them. Those that take a pattern act on each match. */
#pragma once

#include "daemon/scene/scene.h"
#include "daemon/scene/timer/journal.h"
#include "daemon/scene/timer/options.h"

/* Emitted when a timer starts to run for whatever reason. It is for waits, not for watchers. */
#define TIMER_EVENT_RUNNING "running"

extern const struct scene_kind timer_kind;

/* Of struct timer. Time that passes does not raise its revision; an expiry does. */
struct object_table *timers_table(const struct scene *scene);

/* In order of name, those that are not hidden or that may be fading. NULL starts and ends it. */
const struct timer *timers_next_drawn(const struct scene *scene, const struct timer *previous);
struct styles *timers_styles(const struct scene *scene);
struct journal *timers_journal(const struct scene *scene);

int timers_start(struct scene *scene, const char *name, int64_t duration_ns,
		 const struct options *options, uint64_t owner, struct problem *problem);
int timers_set(struct scene *scene, const char *pattern, const struct options *options,
	       uint64_t owner, struct problem *problem);
int timers_pause(struct scene *scene, const char *pattern, bool paused, struct problem *problem);
int timers_cancel(struct scene *scene, const char *pattern, bool force, struct problem *problem);

/* Spends a charge, and returns how many are left. */
int timers_use(struct scene *scene, const char *name, struct problem *problem);

/* Gives a persistent timer what its style, and its section if it has one, say now. */
int timers_reconfigure(struct scene *scene, struct timer *timer, const struct options *section,
		       struct problem *problem);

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

/* A holder is a connection; its holds are counted. Not inside a transaction. */
int timers_hold(struct scene *scene, const char *pattern, uint64_t holder, struct problem *problem);
int timers_release(struct scene *scene, const char *pattern, uint64_t holder,
		   struct problem *problem);

/* Lets a metered timer run until the connection ends. Not inside a transaction. */
int timers_run(struct scene *scene, const char *name, uint64_t runner, struct problem *problem);

/* Says that the clock is real: if it jumps, the daemon was stopped, and so was the game. */
void timers_forgive_stalls(struct scene *scene);

/* Input happened: a press, a motion, or `activity`. */
void timers_activity(struct scene *scene);

/* Brings back a timer that was stored, without events. NULL comes with a problem. */
struct timer *timers_restore(struct scene *scene, const struct timer *stored,
			     struct problem *problem);

/*
 * Whether, since the last call, a persistent timer has run or changed other than by a request that
 * needed the disk; or has even expired or ended its run, which should not wait to be written.
 */
enum timers_drift {
	DRIFT_NONE,
	DRIFT_TIME,
	DRIFT_STOP
};
enum timers_drift timers_drift(const struct scene *scene);
void timers_forget_drift(struct scene *scene);

/*
 * While a request waits for the disk, its timers are pinned to the instant at which it was asked
 * for: their events wait, though not for ever. So a coin that arrives before zero prevents the
 * expiry on a slow disk. A name that is pinned already keeps its instant.
 * Not inside a transaction.
 */
void timers_pin(struct scene *scene, const char *name, int64_t asked_ns);
void timers_pin_persistent(struct scene *scene, const char *pattern, int64_t asked_ns);
void timers_unpin_all(struct scene *scene);
bool timers_are_pinned(const struct scene *scene, const char *pattern);

/* The requests that follow count from this instant, for pinned timers. NEVER stands for now. */
void timers_count_from(struct scene *scene, int64_t asked_ns);

/*
 * The scene's timers, and when each must next be looked at. Beside this:
 *
 *     timer     one timer's arithmetic          commands   start, set, add and the other requests
 *     edit      what every change goes through  holds      input, holds and runs
 *     kind      time passing                    pins       while a request waits for the disk
 */
#pragma once

#include "daemon/scene/scene.h"
#include "daemon/scene/timer/journal.h"
#include "daemon/scene/timer/options.h"

/* Emitted when a timer starts to run for whatever reason. It is for waits, not for watchers. */
#define TIMER_EVENT_RUNNING "running"

/*
 * Whether, since timers_forget_drift(), a persistent timer has run or changed other than by a
 * request that needed the disk; or has even expired or ended its run, which should not wait to be
 * written.
 */
enum timers_drift {
	DRIFT_NONE,
	DRIFT_TIME,
	DRIFT_STOP
};

struct pin {
	struct object object;
	int64_t asked_ns;
};

struct timers {
	struct scene *scene;
	struct object_table table;
	struct styles styles;
	struct schedule due;   /* by their next events */
	struct schedule spent; /* those that may make room for another, by when they expired */
	struct schedule drawn; /* those that a frame must look at, all at one time and so by name */

	enum timers_drift drift;
	struct journal journal;
	struct object_table pins;
	int64_t asked_ns;
	bool forgives_stalls;
};

extern const struct scene_kind timer_kind;

/* Of struct timer. Time that passes does not raise its revision; an expiry does. */
struct object_table *timers_table(const struct scene *scene);

/* In order of name, those that are not hidden or that may be fading. NULL starts and ends it. */
const struct timer *timers_next_drawn(const struct scene *scene, const struct timer *previous);
struct styles *timers_styles(const struct scene *scene);
struct journal *timers_journal(const struct scene *scene);

enum timers_drift timers_drift(const struct scene *scene);

/* Says that the clock is real: if it jumps, the daemon was stopped, and so was the game. */
void timers_forgive_stalls(struct scene *scene);

/* The rest is for this folder. */

struct timers *timers_of(const struct scene *scene);
const struct pin *timers_find_pin(const struct timers *timers, const struct timer *timer);

/* When its next event may be announced. Once its pin has lapsed, that is when it happens. */
int64_t timers_due_ns(const struct timers *timers, const struct timer *timer);

bool timers_watch_for_stalls(const struct timers *timers, const struct timer *timer);

/* Of those that are spent, one that was restored as expired goes last. */
void timers_reschedule(struct timers *timers, struct timer *timer);

void timers_reschedule_named(struct timers *timers, const struct object_table *names);

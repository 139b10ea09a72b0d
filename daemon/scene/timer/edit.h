/*
 * Every change to a timer lies between timer_open(), which brings `remaining_ns` up to date, and
 * timer_close(), which emits what follows from the change and schedules the timer's next event.
 * The schedules are not in the undo log: a timer is scheduled anew when a change is undone.
 */
#pragma once

#include "daemon/scene/timer/timers.h"

/* Brings back a timer that was stored, without events. NULL comes with a problem. */
struct timer *timers_restore(struct scene *scene, const struct timer *stored,
			     struct problem *problem);

void timers_forget_drift(struct scene *scene);

/* The rest is for this folder. */

enum cause {
	CAUSE_PASSING, /* input, a hold or a run: the disk hears of it later */
	CAUSE_REQUEST, /* it must reach the disk first, if the timer is persistent */
	CAUSE_PAUSE,   /* the same, but it is made even if the disk fails */
};

struct timer *timers_insert(struct timers *timers, const char *name, struct problem *problem);
void timer_remove(struct timers *timers, struct timer *timer);

/* A timer that stands still changes now, so that nobody pays for the wait for the disk. */
enum timer_state timer_open(struct timers *timers, struct timer *timer, enum cause cause);

void timer_close(struct timers *timers, struct timer *timer, enum timer_state before);

/* Back to its whole duration, with one charge spent. */
void timer_rewind(struct timer *timer);

/* Takes the references to its icon and its space with a `change` of 1, or gives them up with -1. */
void timer_refer(struct timers *timers, const struct timer *timer, int change);

void timer_touch(struct timers *timers, const struct timer *timer, bool pauses);

/* The time that it has on the disk, or -1 if it is not persistent. */
int64_t timer_stored_ns(const struct timer *timer);

/* Adds a row to the takings, unless the timer was not stored before and is not now. */
void timer_note_taking(struct timers *timers, const struct timer *timer, enum taking_kind kind,
		       int64_t before_ns, int64_t after_ns);

void timer_note_drift(struct timers *timers, const struct timer *timer, enum timers_drift drift);
void timer_emit(struct timers *timers, const struct timer *timer, const char *type);

/* For a change that stops or frees a timer, and leaves its pause flag alone. */
void timer_emit_stop_or_go(struct timers *timers, const struct timer *timer,
			   enum timer_state before);

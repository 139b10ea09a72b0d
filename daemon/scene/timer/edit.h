/*
 * Every change to a timer lies between timer_open(), which brings `remaining_ns` up to date, and
 * timer_close(), which emits what follows from the change and schedules the timer's next event.
 * The deadlines are not in the undo log: a timer is scheduled anew when a change is undone.
 * All this is for this folder.
 */
#pragma once

#include "daemon/scene/timer/timers.h"

/* Whoever calls has made sure of room. */
struct timer *timers_insert(struct timers *timers, const char *name);

/* In place of timer_close(). */
void timer_remove(struct timers *timers, struct timer *timer);

/*
 * The instant from which a request counts: when it was asked for, if it has waited for the disk.
 * But a timer that stands still changes now, so that nobody pays for that wait.
 */
int64_t timer_request_ns(const struct timers *timers, const struct timer *timer);

enum timer_state timer_open(struct timers *timers, struct timer *timer, int64_t at_ns);
void timer_close(struct timers *timers, struct timer *timer, enum timer_state before);

/* Back to its whole duration, with one charge spent. */
void timer_rewind(struct timer *timer);

/* Gives it the time from `since_ns` to its `until`. */
void timer_follow_until(struct timers *timers, struct timer *timer);

/* Lengthens its sweep, if more remains than that stands for. */
void timer_fit_remaining(struct timer *timer);

/* Takes the references to what it names with a `change` of 1, or gives them up with -1. */
void timer_refer(struct timers *timers, const struct timer *timer, int change);

void timer_note_unsaved(struct timers *timers, const struct timer *timer,
			enum timers_unsaved unsaved);
void timer_emit_fields(struct timers *timers, const struct timer *timer, enum event_type type,
		       const char *fields);
void timer_emit(struct timers *timers, const struct timer *timer, enum event_type type);

/* For a change that stops or frees a timer, and leaves its pause flag alone. */
void timer_emit_stop_or_go(struct timers *timers, const struct timer *timer,
			   enum timer_state before);

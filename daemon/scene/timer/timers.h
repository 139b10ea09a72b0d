/*
 * The scene's timers, and when each must next be looked at. Beside this:
 *
 *     timer     one timer's arithmetic          commands   the requests, which decide on changes
 *     kind      time passing                    change     applying one; journal lists them
 *     edit      what every change goes through  holds      input, holds and runs
 *     saved     saving and loading              pins       while a request waits for the disk
 */
#pragma once

#include "daemon/scene/timer/journal.h"
#include "daemon/scene/timer/options.h"
#include "protocol/request.h"

/* What persistent timers have done by themselves since timers_mark_saved(). */
enum timers_unsaved {
	UNSAVED_NOTHING,
	UNSAVED_TIME, /* one has run, or been restarted by input */
	UNSAVED_STOP  /* one has expired or ended its run, which should be written at once */
};

/* What the store can do for persistent timers. */
struct timers_storage {
	bool is_failing;       /* a coin could not be stored now */
	bool loses_spent_time; /* time that is spent now would be back after a restart */
};

struct pin {
	struct object object;
	int64_t asked_ns;
	bool is_being_stored;
};

struct timers {
	struct scene *scene;
	struct object_table table;
	struct object_table persistent; /* of references, with the names of those timers */
	struct object_table
		followed; /* the same, of those that they follow; widgets protect theirs */
	struct styles styles;
	struct styles sections; /* the configuration's [timer]s */
	struct deadlines due;   /* by their next events */
	struct deadlines spent; /* those that may make room for another, by when they expired */
	struct deadlines
		drawn;    /* those that a frame must look at, all at one time and so by name */
	int64_t wiped_ns; /* stored time that was taken away but by `add`, since this was 0 */

	/* These are for daemon/credit/. */
	enum timers_unsaved unsaved;
	struct timers_storage storage;
	struct journal journal;
	struct buffer ended_usage;
	bool journals_everything;
	struct once_set stored_ids; /* of those that the transaction has, the ones that are known */
	struct object_table pins;
	int64_t asked_ns; /* the instant from which requests count; NEVER stands for now */
};

extern const struct scene_kind timer_kind;

struct timers *timers_of(const struct scene *scene);

/* Of struct timer. Time that passes does not raise its revision; an expiry does. */
struct object_table *timers_table(const struct scene *scene);

/* In order of name, those that are not hidden or that may be fading. NULL starts and ends it. */
const struct timer *timers_next_drawn(const struct scene *scene, const struct timer *previous);
struct styles *timers_styles(const struct scene *scene);

/*
 * Whether the name is the cabinet's own: a [timer] section's, the meter's countdown, or one that
 * a protected object follows.
 */
bool timers_reserve(const struct scene *scene, const char *name);

bool timers_any_persist(const struct scene *scene, const char *pattern);

/* Whether it is a start or a set that makes timers persistent, by itself or by its style. */
bool timers_would_persist(const struct scene *scene, const struct request *request);

/* Whether the timer is persistent, or configured to be, and could not take a coin now. */
bool timers_is_failing(const struct scene *scene, const char *name);

/* The bits of `when` that hold for a timer and its view, which are NULL if there is none. */
unsigned timers_conditions(const struct scene *scene, const char *name, const struct timer *timer,
			   const struct timer_view *view);

/* The rest is for this folder. */

const struct pin *timers_find_pin(const struct timers *timers, const struct timer *timer);

/* Of those that are spent, one that was restored as expired goes last. */
void timers_reschedule(struct timers *timers, struct timer *timer);

void timers_reschedule_named(struct timers *timers, const struct object_table *names);

/*
 * What the timers' files share. Every change to a timer lies between timer_open(), which brings
 * `remaining_ns` up to date, and timer_close(), which emits what follows from the change.
 */
#pragma once

#include "daemon/scene/schedule.h"
#include "daemon/scene/timers.h"

struct hold {
	uint64_t holder;
	uint64_t count;
};

struct timers {
	struct scene *scene;
	struct roster roster;
	struct styles styles;

	/* After a rollback or a change of pins it is `stale`, and must not be read until made anew.
	 */
	struct schedule schedule;
	bool stale;

	enum timers_drift drift;
	struct roster showable; /* of names, like those below */
	struct roster pinned;
	int64_t pinned_ns;

	/* What persistent timers name, if known; a change to one, or a rollback, casts doubt. */
	struct roster kept_images;
	struct roster kept_spaces;
	bool kept_known;
};

/* `stored` says that the change must reach the disk first, if the timer is persistent. */
enum timer_state timer_open(struct timers *timers, struct timer *timer, bool stored);
void timer_close(struct timers *timers, struct timer *timer, enum timer_state before);

/* Back to its whole duration, with one charge spent. */
void timer_rewind(struct timer *timer);

void timer_note_drift(struct timers *timers, const struct timer *timer, enum timers_drift drift);
void timers_note_pinned(struct scene *scene, const char *pattern);
void timer_emit(struct timers *timers, const struct timer *timer, const char *type);
void timer_remove(struct timers *timers, struct timer *timer);

void timers_note_showable(struct timers *timers, const struct timer *timer);
void timers_trim_showable(struct timers *timers);

void timers_release_all(struct timers *timers, uint64_t holder);

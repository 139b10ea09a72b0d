/*
 * What the timers' files share. Every change to a timer lies between timer_open(), which brings
 * `remaining_ns` up to date, and timer_close(), which emits what follows from the change.
 */
#pragma once

#include "daemon/scene/timer/schedule.h"
#include "daemon/scene/timer/timers.h"

struct hold {
	uint64_t holder;
	uint64_t count;
};

/* A disk that hangs must not give free play. */
#define PIN_LIMIT_NS (2 * NS_PER_SECOND)

enum timer_group {
	GROUP_SHOWABLE, /* all that are on show or may come to be, and some others */
	GROUP_IDLE,
	GROUP_PERSISTENT,
	GROUP_CLAIMED, /* owned or held by a connection */
	GROUP_COUNT
};

struct timers {
	struct scene *scene;
	struct object_table table;
	struct styles styles;

	struct schedule due;
	struct schedule spent;
	struct object_table groups[GROUP_COUNT]; /* sets, whose members lead to their timers */

	enum timers_drift drift;
	struct object_table pinned; /* a set */
	int64_t pinned_ns;
	bool pins_changed; /* and `due` has yet to hear of it */

	/* Sets of what persistent timers name, if no such timer has changed since they were made.
	 */
	struct object_table kept_images;
	struct object_table kept_spaces;
	bool kept_known;
};

static inline bool timer_is_pinned(const struct timers *timers, const struct timer *timer)
{
	return object_table_find(&timers->pinned, timer->object.name) != NULL;
}

/* Like object_table_insert(). */
struct timer *timers_insert(struct timers *timers, const char *name, struct problem *problem);

/* `stored` says that the change must reach the disk first, if the timer is persistent. */
enum timer_state timer_open(struct timers *timers, struct timer *timer, bool stored);
void timer_close(struct timers *timers, struct timer *timer, enum timer_state before);

/* Back to its whole duration, with one charge spent. */
void timer_rewind(struct timer *timer);

void timer_note_drift(struct timers *timers, const struct timer *timer, enum timers_drift drift);
void timers_note_pinned(struct scene *scene, const char *pattern);
void timer_emit(struct timers *timers, const struct timer *timer, const char *type);
void timer_remove(struct timers *timers, struct timer *timer);

/* timers-index.c */
void timers_index_init(struct timers *timers);
void timers_index_finish(struct timers *timers);
void timer_file(struct timers *timers, struct timer *timer);
void timer_unfile(struct timers *timers, struct timer *timer);
void timers_reschedule(struct timers *timers, const struct object_table *names);

/* timers-idle.c */
void timers_release_all(struct timers *timers, uint64_t holder);

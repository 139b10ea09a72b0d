/* The configuration's [schedule]s, which follow the date. */
#pragma once

#include "daemon/scene/scene.h"
#include "daemon/scene/schedule/hours.h"

struct schedule {
	struct object object;
	const struct hours *hours; /* NULL once its section has gone */
	struct period period;      /* the one that lasts, or the next */
	bool active;
	bool has_begun; /* these two until their events are emitted */
	bool has_ended;
};

extern const struct scene_kind schedule_kind;

struct object_table *schedules_table(const struct scene *scene);

/*
 * Replaces them all: unconfigure, configure each, and then update, which emits what has changed.
 * The hours are borrowed.
 */
void schedules_unconfigure(struct scene *scene);
void schedules_configure(struct scene *scene, const char *name, const struct hours *hours);
void schedules_update(struct scene *scene);

/* When it next begins or ends, as an instant; INT64_MAX if it never does. */
static inline int64_t schedule_next_change(const struct schedule *schedule)
{
	return schedule->active ? schedule->period.end : schedule->period.begin;
}

/* Whether a `during` holds now: NAME, !NAME, or empty for always. */
bool schedules_allow(const struct scene *scene, const char *during);

/* Fails if the option, which may be NULL, names no schedule. */
int schedules_require(const struct scene *scene, const struct value *during,
		      struct problem *problem);

/*
 * What cones look for: the committed targets and the visible pointers, in the order in which they
 * last changed. Each has a slot, which is its bit in a cone's set of what it sees.
 */
#pragma once

#include <sys/queue.h>

#include "daemon/scene/pointer/pointer.h"
#include "daemon/scene/space.h"
#include "sight/probe.h"

/* As many again may have been removed, and wait for their leave events. */
#define TARGET_SLOTS ((size_t)2 * (LIMIT_TARGETS + LIMIT_POINTERS))

enum subject_kind {
	SUBJECT_TARGET,
	SUBJECT_POINTER,
	SUBJECT_HIDDEN_POINTER,
};

/* A copy of where a target or a pointer is. */
struct subject {
	enum subject_kind kind;
	char name[LIMIT_NAME_BYTES + 1];
	char space[LIMIT_NAME_BYTES + 1];
	struct sight_disc disc;       /* in that space */
	struct sight_point on_screen; /* a pointer's, which leads to every other space */
};

struct subject subject_of_pointer(const struct scene *scene, const struct pointer *pointer);

/* Where a subject is in a space, if it is to be found there. */
bool subject_locate(const struct subject *subject, const char *space,
		    const struct space_transform *transform, struct sight_disc *disc);

struct target_state {
	struct subject subject;
	size_t slot;
	int seer_count;          /* the cones that see it */
	uint64_t stamp;          /* of its last change */
	uint64_t pointer_serial; /* 0 for a target */
	TAILQ_ENTRY(target_state) link;
};

struct target_states {
	TAILQ_HEAD(target_list, target_state) list; /* in order of stamp */
	struct target_list removed;                 /* and still seen */
	struct target_state *slots[TARGET_SLOTS];
	size_t lowest_free_slot; /* none below this is free */
	struct target_state *of_pointers[LIMIT_POINTERS];
	uint64_t pointers_revision;
	uint64_t stamp;

	/* Called before one is destroyed. May be NULL. */
	void (*leaving)(void *data, const struct target_state *target);
	void *data;
};

struct target_state *target_state_create(struct target_states *states);

/* One that is still seen joins `removed`, and keeps its slot until it is released. */
void target_state_destroy(struct target_states *states, struct target_state *target);
void target_state_release(struct target_states *states, struct target_state *target);

void target_state_update(struct target_states *states, struct target_state *target,
			 const struct subject *subject);

/* Makes the next call below take each pointer as moved. */
void target_states_outdate_pointers(struct target_states *states);

/* Takes in the visible pointers, but for those that are hidden by one of the `declared` targets. */
void target_states_follow_pointers(struct target_states *states, const struct scene *scene,
				   const struct object_table *declared);

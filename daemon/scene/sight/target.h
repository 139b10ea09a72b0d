/* What cones look for: targets, as clients declare them, and pointers. */
#pragma once

#include "daemon/scene/placement.h"
#include "daemon/scene/sight/target-state.h"

struct target {
	struct object object;
	struct placement placement;
	struct length radius;

	struct targets *targets;
	struct target_state *state; /* from its first commit on */
};

struct targets {
	struct scene *scene;
	struct object_table table;
	struct target_states states;
};

extern const struct scene_kind target_kind;

static inline struct targets *targets_of(const struct scene *scene)
{
	return scene_state(scene, &target_kind);
}

/* Places each anew, after a change to the screen or to a space. */
void targets_resolve(struct scene *scene);

/* A plain name that is not in use makes a target. `owner` counts only with `owned`. */
int targets_set(struct scene *scene, const char *pattern, const struct options *options,
		uint64_t owner, struct problem *problem);

struct subject subject_of_target(const struct target *target);

/* A target hides a pointer of the same name. */
int subject_find(const struct scene *scene, const char *name, struct subject *subject,
		 struct problem *problem);

/* What cones look for: targets, as clients declare them, and pointers. */
#pragma once

#include "daemon/scene/space.h"
#include "sight/probe.h"

struct target {
	struct object object;
	char space[LIMIT_NAME_BYTES + 1];
	struct place at;
	struct length radius;

	struct sight *sight;
	struct mark *mark; /* from its first commit on */
};

/* A plain name that is not in use makes a target. `owner` counts only with `owned`. */
int targets_set(struct scene *scene, const char *pattern, const struct options *options,
		uint64_t owner, struct problem *problem);

/* For listing and removing. */
struct object_table *targets_table(const struct scene *scene);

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

struct pointer;

struct subject subject_of_target(const struct target *target);
struct subject subject_of_pointer(const struct scene *scene, const struct pointer *pointer);

/* A target hides a pointer of the same name. */
int subject_find(const struct scene *scene, const char *name, struct subject *subject,
		 struct problem *problem);

/* Where a subject is in a space, if it is to be found there. */
bool subject_locate(const struct subject *subject, const char *space,
		    const struct space_transform *transform, struct sight_disc *disc);

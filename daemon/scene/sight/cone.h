/* Sight cones, as clients declare them. */
#pragma once

#include "daemon/scene/sight/turning.h"
#include "daemon/scene/space.h"
#include "sight/cone.h"

struct cone {
	struct object object;
	char space[LIMIT_NAME_BYTES + 1];
	struct place at;
	double fov;
	struct length range;
	struct turning_plan plan;
	uint64_t aimings; /* how often its facing has been given */
	char track[LIMIT_NAME_BYTES + 1];
	bool show;
	uint32_t color;

	struct sight *sight;
	struct gaze *gaze; /* from its first commit on */
};

/* A plain name that is not in use makes a cone. `owner` counts only if the options say `owned`. */
int cones_set(struct scene *scene, const char *pattern, const struct options *options,
	      uint64_t owner, struct problem *problem);

/* For finding, listing and removing. */
struct object_table *cones_table(const struct scene *scene);

/* A committed cone at this moment. */
struct cone_state {
	struct sight_cone shape;
	struct space_transform transform;
	struct realm *realm;
	bool tracking;
};

struct cone_state cone_state(const struct cone *cone);

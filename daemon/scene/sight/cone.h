/*
 * Sight cones, as clients declare them. Requests change only what is declared, which a rollback
 * restores. The walls' indexes, the events and the drawn regions follow after the commit, in slices
 * of about a millisecond, so that no map is large enough to hold up a frame.
 */
#pragma once

#include "daemon/scene/sight/cone-regions.h"
#include "daemon/scene/sight/target.h"
#include "daemon/scene/sight/wall.h"

struct cone {
	struct object object;
	struct placement placement;
	double fov;
	struct length range;
	struct turning_plan plan;
	uint64_t aimings; /* how often its facing has been given */
	char track[LIMIT_NAME_BYTES + 1];
	bool show;
	uint32_t color;
	bool glow;
	bool glow_given;

	struct cones *cones;
	struct cone_state *state; /* from its first commit on */
};

struct cones {
	struct object_table table;
	struct cone_states states;
	struct cone_regions regions;
	uint64_t spaces_revision;
	uint64_t shapes_revision;
	struct shown_cone *shown;
	size_t shown_capacity;
};

extern const struct scene_kind cone_kind;

static inline struct cones *cones_of(const struct scene *scene)
{
	return scene_state(scene, &cone_kind);
}

/* A plain name that is not in use makes a cone. `owner` counts only if the options say `owned`. */
int cones_set(struct scene *scene, const char *pattern, const struct options *options,
	      uint64_t owner, struct problem *problem);

/* A committed cone at this moment. */
struct cone_pose {
	struct sight_cone shape;
	struct space_transform transform;
	struct wall_index *walls;
	bool tracking;
};

struct cone_pose cone_pose(const struct cone *cone);

/* A cone to draw. All lengths are in its space; `transform` leads from there to the screen. */
struct shown_cone {
	const char *name;
	uint64_t serial;   /* the same for as long as the cone lives, and never used again */
	uint64_t revision; /* changes whenever anything below does */
	uint32_t color;    /* 0xRRGGBBAA, not premultiplied */
	bool glow;
	int screen; /* its index */
	struct space_transform transform;
	struct sight_point eye;
	double facing; /* degrees, from 0 to 360 */
	double fov;
	double range;
	/* A fan round the eye, anticlockwise on screen: each piece starts on the ray where the one
	 * before it ends, though maybe nearer or farther. There is at least one. */
	const struct sight_piece *pieces;
	size_t piece_count;
};

/* Call once in each turn of the loop while the scene's next wake is due. It takes one slice. */
void sight_work_on_backlog(struct scene *scene);

/* Brings the regions up to date, for a slice's time. One that takes longer keeps its last shape. */
void sight_prepare_frame(struct scene *scene);

/* The cones to draw, in order of name; valid until the next call or change to the scene. */
const struct shown_cone *sight_shown_cones(const struct scene *scene, size_t *count);

/* After sight_prepare_frame(): the present time if a shown cone turns or is behind, else NEVER. */
int64_t sight_next_change_ns(const struct scene *scene);

/* Works for a slice, and says whether sight_shown_cones() would now be wholly up to date. */
bool sight_catch_up(struct scene *scene);

/*
 * Sight has two layers. Cones, walls and targets are what clients declared: they live in tables,
 * and a rollback restores them. Gazes, realms and marks are what is derived from each in turn: they
 * hear of a change only when it is committed, so they need no undoing.
 */
#pragma once

#include "daemon/scene/sight/cone.h"
#include "daemon/scene/sight/sight.h"
#include "daemon/scene/sight/target.h"
#include "daemon/scene/sight/wall.h"
#include "sight/region.h"

#define MARKS_MAX (LIMIT_TARGETS + LIMIT_POINTERS)

/* A target or a visible pointer. */
struct mark {
	struct subject subject;
	size_t slot;
	uint64_t stamp;          /* of its last change */
	uint64_t pointer_serial; /* 0 for a target */
	TAILQ_ENTRY(mark) link;
};

/* A cone: where it has turned to, which marks it sees, and its drawn region. */
struct gaze {
	const struct cone *cone;
	struct realm *realm;
	struct space_transform transform;
	struct turning turning;
	uint64_t aimings;
	struct sight_cone shape; /* as of its last use */
	TAILQ_ENTRY(gaze) link;

	/* A pass tests each mark whose stamp is above `checked`. */
	uint64_t checked;
	bool outdated;       /* the next pass must test them all */
	bool passing;        /* a pass has begun, and not ended */
	bool nearby;         /* a mark is in range, so turning may change what it sees */
	double swept_facing; /* of the last pass over them all */
	bool due;
	TAILQ_ENTRY(gaze) due_link;
	uint64_t seen[MARKS_MAX / 64];
	uint64_t far[MARKS_MAX / 64]; /* out of range, which no turning can change, */
	uint64_t far_known;           /* unless their stamp is above this */

	struct sight_region region;
	bool region_outdated;
	uint64_t revision;
};

TAILQ_HEAD(gaze_list, gaze);
TAILQ_HEAD(mark_list, mark);

struct sight {
	struct scene *scene;
	int64_t time_ns; /* the scene's, except while missed ticks are made up for */
	uint64_t spaces_revision;
	bool closing;

	struct object_table cones;
	struct object_table targets;
	struct object_table walls;
	size_t segment_count;
	struct object_table held_walls;
	size_t held_segment_count;
	bool walls_may_be_owned;

	struct object_table realms;
	struct undo_log realm_undo_log; /* never open */
	TAILQ_HEAD(, realm) behind_realms;

	struct mark_list marks; /* in order of stamp */
	struct mark *slots[MARKS_MAX];
	size_t lowest_free_slot; /* none below this is free */
	struct mark *pointer_marks[LIMIT_POINTERS];
	uint64_t pointers_revision;
	uint64_t stamp;
	uint64_t announced_stamp; /* every gaze is due, or has seen to it */

	struct gaze_list gazes;
	struct gaze_list due_gazes;
	bool ticking; /* a gaze turns with a mark nearby */

	/* A disc that the last slice left undecided. `view` is NULL if there is none. */
	struct {
		struct sight_view *view;
		struct gaze *gaze;
		struct mark *mark;
		uint64_t stamp;
		struct sight_probe probe;
	} question;

	/* A region that the last slice left unfinished, and likewise. */
	struct {
		struct sight_view *view;
		struct gaze *gaze;
		struct sight_region region;
		struct sight_survey survey;
	} drawing;
	struct gaze *next_to_draw; /* NULL for the first */
	struct shown_cone *shown;
	size_t shown_capacity;
};

/* A place in a space's coordinates. On the screen itself, anchors keep inside the safe area. */
struct sight_point sight_resolve_place(const struct scene *scene, const char *space,
				       const struct place *place);

/* A percentage is of the space's shorter side. */
double sight_resolve_distance(const struct scene *scene, const char *space, struct length length);

/* Applies the `space` and `owned` options, either of which may be NULL, to an object. */
int sight_set_belonging(struct scene *scene, struct object *object, char *space,
			const struct value *space_option, const struct value *owned_option,
			uint64_t owner, struct problem *problem);

extern const struct object_type cone_kind;
extern const struct object_type target_kind;
extern const struct object_type wall_kind;
extern const struct object_type held_wall_kind;
extern const struct object_type realm_kind;

/* Each finds its place anew, after a change to the screen or to a space. */
void cone_resolve(struct cone *cone);
void target_resolve(struct target *target);
void wall_resolve(struct wall *wall);

void walls_drop_owner(struct sight *sight, uint64_t owner);

/* sight-realm.c */
struct realm *realm_obtain(struct sight *sight, const char *space);
void realm_add(struct realm *realm, struct sight_run *run);
void realm_remove(struct realm *realm, struct sight_run *run);

/* sight-marks.c */
struct mark *mark_create(struct sight *sight);
void mark_destroy(struct sight *sight, struct mark *mark);
void mark_update(struct sight *sight, struct mark *mark, const struct subject *subject);
void marks_follow_pointers(struct sight *sight);

/* sight-gaze.c */
struct gaze *gaze_create(struct sight *sight, const struct cone *cone);
void gaze_destroy(struct sight *sight, struct gaze *gaze);

/* Turns its shape to where it faces at the sight's time, and returns that. */
const struct sight_cone *gaze_shape(const struct sight *sight, struct gaze *gaze);

/* Its shape or its walls have changed. */
void gaze_outdate(struct sight *sight, struct gaze *gaze);

void gazes_forget_mark(struct sight *sight, const struct mark *mark);
void gazes_tick(struct sight *sight);
void gazes_work(struct sight *sight, int64_t *budget);

/* sight-shown.c */
void shown_forget_gaze(struct sight *sight, const struct gaze *gaze);

/* Returns whether every region is up to date. */
bool shown_work(struct sight *sight, int64_t *budget);

/*
 * Which cone sees which target. A target that moves is tested against each cone once, and a cone
 * that changes tests each target once, or if it only turns, each in range; nothing else is looked
 * at. Cones with tests to make wait in a queue, which is worked off in slices.
 *
 * All this is derived from what clients declared, and hears of a change only when it is committed.
 * So it needs no undoing.
 *
 * One removal can end millions of sightings, so those are announced in slices too, and before any
 * new test is made. Until then the state of what was removed stays.
 */
#pragma once

#include "daemon/scene/sight/target-state.h"
#include "daemon/scene/sight/turning.h"
#include "daemon/scene/sight/wall-index.h"
#include "sight/region.h"

struct cone_state {
	char name[LIMIT_NAME_BYTES + 1];
	const char *track; /* its cone's own */
	bool show;
	struct wall_index *walls;
	struct space_transform transform;
	struct screen screen; /* that it is drawn on */
	struct turning turning;
	uint64_t aimings;
	struct sight_cone shape; /* as of its last use */
	TAILQ_ENTRY(cone_state) link;

	/* A pass tests each target whose stamp is above `checked`. */
	uint64_t checked;
	bool outdated;       /* the next pass must test them all */
	bool passing;        /* a pass has begun, and not ended */
	bool nearby;         /* a target is in range, so turning may change what it sees */
	double swept_facing; /* of the last pass over them all */
	bool due;
	TAILQ_ENTRY(cone_state) due_link;
	uint64_t seen[TARGET_SLOTS / 64];
	uint64_t far[TARGET_SLOTS / 64]; /* out of range, which no turning can change, */
	uint64_t far_known;              /* unless their stamp is above this */

	struct sight_region region;
	size_t region_bytes; /* that are charged to the memory budget */
	bool region_outdated;
	uint64_t revision;
};

struct cone_states {
	struct scene *scene;
	struct wall_indexes *indexes;
	struct target_states *targets;
	int64_t time_ns; /* the scene's, except while missed ticks are made up for */

	TAILQ_HEAD(, cone_state) all;
	TAILQ_HEAD(, cone_state) due;
	TAILQ_HEAD(, cone_state) removed; /* and still seeing something */
	size_t count;
	uint64_t announced_stamp; /* every cone is due, or has seen to it */
	bool ticking;             /* a cone turns with a target nearby */
	bool has_backlog;         /* the last slice left work undone */

	/* A disc that the last slice left undecided. `view` is NULL if there is none. */
	struct {
		struct sight_view *view;
		struct cone_state *cone;
		struct target_state *target;
		uint64_t stamp;
		struct sight_probe probe;
	} question;
};

/* It becomes the listener of the indexes and the targets. */
void cone_states_init(struct cone_states *states, struct scene *scene, struct wall_indexes *indexes,
		      struct target_states *targets);

/* Turns the cones that sweep or track, through the ticks since `from_ns`. */
void cone_states_advance(struct cone_states *states, int64_t from_ns);

/* Emits the leave events of what was removed. Returns whether none is left. */
bool cone_states_announce_removals(struct cone_states *states, int64_t *budget);

/* Does that, makes the tests that are due, and emits the enter and leave events that follow. */
void cone_states_work(struct cone_states *states, int64_t *budget);

bool cone_states_have_work(const struct cone_states *states);

/* The present time while work is left, the next tick while a turning cone may meet a target. */
int64_t cone_states_next_wake_ns(const struct cone_states *states);

struct cone_state *cone_state_create(struct cone_states *states, const char *space);
void cone_state_destroy(struct cone_states *states, struct cone_state *cone);

/* Turns its shape to where it faces now, and returns that. */
const struct sight_cone *cone_state_shape(const struct cone_states *states,
					  struct cone_state *cone);

/* Its shape or its walls have changed. */
void cone_state_outdate(struct cone_states *states, struct cone_state *cone);

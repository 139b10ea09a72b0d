/*
 * Cones, walls and targets, as the rest of the scene and the renderer know them. Requests only
 * change what is declared; the index, the events and the drawn regions follow in slices of about a
 * millisecond, so that no map is large enough to hold up a frame.
 */
#pragma once

#include "daemon/scene/space.h"
#include "sight/geometry.h"

struct sight *sight_create(struct scene *scene);
void sight_destroy(struct sight *sight);

/* Turns the cones that sweep or track, and goes on with what earlier slices left undone. */
void sight_advance(struct scene *scene, int64_t from_ns);

/* The present time while work is left, the next tick while a turning cone may meet a target. */
int64_t sight_next_wake_ns(const struct scene *scene);

/* Emits the enter and leave events that follow from changes. Not inside a transaction. */
void sight_settle(struct scene *scene);

void sight_clear(struct scene *scene, const char *pattern);
void sight_drop_owner(struct scene *scene, uint64_t owner);
void sight_screen_changed(struct scene *scene);

/* A cone to draw. All lengths are in its space; `transform` leads from there to the screen. */
struct shown_cone {
	const char *name;
	uint64_t serial;   /* the same for as long as the cone lives, and never used again */
	uint64_t revision; /* changes whenever anything below does */
	uint32_t color;    /* 0xRRGGBBAA, not premultiplied */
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

/*
 * The cones to draw, in order of name; valid until the next call or change to the scene. It brings
 * their regions up to date first, for a slice's time: one that takes longer keeps its last shape.
 */
const struct shown_cone *sight_shown_cones(const struct scene *scene, size_t *count);

/* After sight_shown_cones(): the present time if a shown cone turns or is behind, else NEVER. */
int64_t sight_next_change_ns(const struct scene *scene);

/* Works for a slice, and says whether sight_shown_cones() would now be wholly up to date. */
bool sight_catch_up(struct scene *scene);

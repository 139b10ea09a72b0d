/*
 * Sight in the caller's own process: the geometry that oozed answers from, with no daemon.
 * <ooze.h> includes this file.
 *
 * Coordinates run right and down, and lie within 1e7 of zero. Angles are degrees: 0 is right, 90 is
 * up, and any value wraps. A point is seen when it is nearer than the range, its bearing is within
 * half the field of view of the facing (edges included), and no wall shares a point with the line
 * of sight, that line's two ends excepted. The wall test is exact for the doubles given. Walls may
 * cross, overlap, repeat or have no length.
 *
 * Errors are negative errno: -EINVAL for NULL, NaN, infinity or a value outside its range, -E2BIG
 * past a limit, -ENOENT for an unknown name, and -ENOMEM. A call that fails changes nothing, and
 * leaves its out-parameters alone. Whatever is passed in is copied.
 *
 * One thread at a time may use a `struct ooze_sight`, even for questions: the first question after
 * a change brings the index up to date. Separate ones share nothing.
 */
#ifndef OOZE_SIGHT_H
#define OOZE_SIGHT_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

#ifdef __GNUC__
#pragma GCC visibility push(default)
#endif

struct ooze_point {
	double x;
	double y;
};

struct ooze_cone {
	struct ooze_point eye;
	double facing;
	double fov;   /* the whole angle, from 0 to 360 */
	double range; /* from 0 to 1e7 */
};

/* How points make walls. With neither flag, a line runs through them in order. */
enum ooze_wall_flag {
	OOZE_WALL_CLOSED = 1,  /* the line also joins the last point to the first */
	OOZE_WALL_SEGMENTS = 2 /* the points are pairs, each a wall of its own */
};

/* The first of these that applies. Later releases may add reasons for not being seen. */
enum ooze_sight_reason {
	OOZE_SIGHT_SEEN = 0,
	OOZE_SIGHT_OUT_OF_RANGE = 1,
	OOZE_SIGHT_OUTSIDE_ARC = 2,
	OOZE_SIGHT_BLOCKED = 3
};

/* A set of named walls, of 1,000,000 segments at most. */
struct ooze_sight;

/* Makes an empty set, which the caller must destroy. */
int ooze_sight_create(struct ooze_sight **sight);

/* Takes NULL. */
void ooze_sight_destroy(struct ooze_sight *sight);

/*
 * Makes walls from two or more points. `set` replaces those that have this name, and `add` appends
 * to them. A name has 1 to 64 bytes. Moving a few walls among many costs about as much as the few.
 */
int ooze_sight_wall_set(struct ooze_sight *sight, const char *name, const struct ooze_point *points,
			size_t count, unsigned flags);
int ooze_sight_wall_add(struct ooze_sight *sight, const char *name, const struct ooze_point *points,
			size_t count, unsigned flags);

/* Removes the walls of one name; it takes no pattern. */
int ooze_sight_wall_remove(struct ooze_sight *sight, const char *name);

/* The wall test alone: 1 if no wall lies between the two points, else 0. */
int ooze_sight_line_clear(struct ooze_sight *sight, struct ooze_point from, struct ooze_point to);

/* 1 if the cone sees any part of a disc, else 0. A radius of 0 asks about the point. */
int ooze_sight_sees(struct ooze_sight *sight, const struct ooze_cone *cone, struct ooze_point point,
		    double radius);

/* Sets each of `count` bytes at `seen` to 1 or 0, and returns how many points are seen. */
int ooze_sight_sees_many(struct ooze_sight *sight, const struct ooze_cone *cone,
			 const struct ooze_point *points, size_t count, unsigned char *seen);

/*
 * Returns an `enum ooze_sight_reason`. With OOZE_SIGHT_BLOCKED, `wall` and `segment`, either of
 * which may be NULL, are set to the name of the nearest wall in the way and to the number of its
 * segment, from 0 in the order given. The name is valid until the walls next change.
 */
int ooze_sight_explain(struct ooze_sight *sight, const struct ooze_cone *cone,
		       struct ooze_point point, double radius, const char **wall, size_t *segment);

/*
 * The outline of all that a cone sees, anticlockwise on screen, beginning with the eye unless the
 * field of view is 360; arcs are cut into steps of a degree at most. Returns the number of
 * vertices, which is 0 if the region has no area. They belong to `sight`, and are valid until its
 * next call to this function or the next. `area`, which counts true arcs, may be NULL.
 */
int ooze_sight_region(struct ooze_sight *sight, const struct ooze_cone *cone,
		      const struct ooze_point **vertices, double *area);

/*
 * The same for several cones, in one list of vertices, whose length it returns. The outline of cone
 * i ends before the vertex `ends[i]`, where the next begins. `areas` may be NULL. Both arrays have
 * `count` entries, and after -ENOMEM or -E2BIG some of those may have been set.
 */
int ooze_sight_regions(struct ooze_sight *sight, const struct ooze_cone *cones, size_t count,
		       const struct ooze_point **vertices, size_t *ends, double *areas);

#ifdef __GNUC__
#pragma GCC visibility pop
#endif

#ifdef __cplusplus
}
#endif

#endif

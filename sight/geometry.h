/* The plain shapes of sight. Coordinates run right and down; angles turn from right to up. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct sight_point {
	double x;
	double y;
};

struct sight_segment {
	struct sight_point from;
	struct sight_point to;
};

/*
 * One slice of a region: the triangle between the eye and a stretch of wall or, with `arc`, the
 * sector of the range's circle, of 90 degrees at most. `to` is anticlockwise of `from` on screen.
 */
struct sight_piece {
	struct sight_point from;
	struct sight_point to;
	bool arc;
};

/*
 * Long jobs take a budget, subtract what they do from it and stop soon after it reaches zero. A
 * unit is about one box or wall looked at, so the same job always stops at the same places.
 */
#define SIGHT_BUDGET_MS INT64_C(30000) /* roughly a millisecond on a desktop processor */
#define SIGHT_BUDGET_UNLIMITED (INT64_MAX / 2)

/* Unlike fmin() and fmax(), these are one instruction everywhere. No NaN gets this far. */
static inline double sight_min(double a, double b)
{
	return a < b ? a : b;
}

static inline double sight_max(double a, double b)
{
	return a > b ? a : b;
}

static inline struct sight_point sight_minus(struct sight_point a, struct sight_point b)
{
	return (struct sight_point){a.x - b.x, a.y - b.y};
}

/* The point `amount` times `step` away from `start`. */
static inline struct sight_point sight_along(struct sight_point start, struct sight_point step,
					     double amount)
{
	return (struct sight_point){start.x + step.x * amount, start.y + step.y * amount};
}

static inline double sight_dot(struct sight_point a, struct sight_point b)
{
	return a.x * b.x + a.y * b.y;
}

/* Positive if `b` is less than half a turn anticlockwise of `a`, on screen. */
static inline double sight_cross(struct sight_point a, struct sight_point b)
{
	return a.y * b.x - a.x * b.y;
}

static inline bool sight_same_point(struct sight_point a, struct sight_point b)
{
	return a.x == b.x && a.y == b.y;
}

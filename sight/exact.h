/*
 * Predicates that are right for any finite doubles. Each tries plain arithmetic first, with a bound
 * on its error, and pays for more only when that leaves the sign in doubt.
 */
#pragma once

#include <math.h>

#include "sight/geometry.h"

/* Whether `difference`, of two rounded products whose magnitudes sum to `size`, has a sure sign. */
static inline bool sight_sign_is_sure(double difference, double size)
{
	return fabs(difference) > size * 0x1p-50 + 0x1p-1000;
}

int sight_turn_in_doubt(struct sight_point pivot, struct sight_point a, struct sight_point b);

/* Seen from `pivot`: 1 if `b` is anticlockwise of `a` on screen, -1 if clockwise, 0 if in line. */
static inline int sight_turn(struct sight_point pivot, struct sight_point a, struct sight_point b)
{
	double left = (a.y - pivot.y) * (b.x - pivot.x);
	double right = (a.x - pivot.x) * (b.y - pivot.y);

	if (__builtin_expect(sight_sign_is_sure(left - right, fabs(left) + fabs(right)), 1))
		return left > right ? 1 : -1;
	return sight_turn_in_doubt(pivot, a, b);
}

/* Whether two points are less than `distance` apart. */
bool sight_nearer_than(struct sight_point a, struct sight_point b, double distance);

/* Whether the wall shares a point with the line, the line's two ends excepted. */
bool sight_wall_blocks(const struct sight_segment *wall, const struct sight_segment *line);

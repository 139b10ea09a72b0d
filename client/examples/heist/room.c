#include "room.h"

/* clang-format off */
const struct obstacle obstacles[] = {
	/* The outer walls, with room for the score below. */
	{{480, 15}, 936, 10, false}, {{480, 465}, 936, 10, false},
	{{17, 240}, 10, 460, false}, {{943, 240}, 10, 460, false},
	/* Partitions. */
	{{230, 80}, 10, 130, false}, {{730, 400}, 10, 130, false},
	{{85, 300}, 130, 10, false}, {{875, 180}, 130, 10, false},
	{{480, 110}, 170, 10, false}, {{480, 370}, 170, 10, false},
	/* Show cases. */
	{{115, 150}, 56, 36, false}, {{845, 330}, 56, 36, false},
	{{260, 370}, 36, 56, false}, {{700, 110}, 36, 56, false},
	/* Pillars. */
	{{480, 240}, 60, 60, true},
	{{340, 195}, 28, 28, true}, {{340, 285}, 28, 28, true},
	{{620, 195}, 28, 28, true}, {{620, 285}, 28, 28, true},
};
/* clang-format on */

const size_t obstacle_count = sizeof(obstacles) / sizeof(obstacles[0]);

size_t obstacle_outline(const struct obstacle *obstacle, struct ooze_point *corners)
{
	struct ooze_point center = obstacle->center;

	if (obstacle->round) {
		for (int i = 0; i < OUTLINE_POINTS_MAX; i++)
			corners[i] = point_toward(center, 360.0 * i / OUTLINE_POINTS_MAX,
						  obstacle->width / 2);
		return OUTLINE_POINTS_MAX;
	}
	for (int i = 0; i < 4; i++)
		corners[i] =
			(struct ooze_point){center.x + obstacle->width * (i % 3 ? 0.5 : -0.5),
					    center.y + obstacle->height * (i < 2 ? -0.5 : 0.5)};
	return 4;
}

static double clamp(double value, double middle, double extent)
{
	return fmax(middle - extent / 2, fmin(value, middle + extent / 2));
}

static struct ooze_point nearest_point(const struct obstacle *obstacle, struct ooze_point point)
{
	struct ooze_point center = obstacle->center;

	if (!obstacle->round)
		return (struct ooze_point){clamp(point.x, center.x, obstacle->width),
					   clamp(point.y, center.y, obstacle->height)};
	return point_toward(center, bearing_to(center, point),
			    fmin(distance_between(center, point), obstacle->width / 2));
}

double room_clearance(struct ooze_point point)
{
	double clearance = INFINITY;

	for (size_t i = 0; i < obstacle_count; i++)
		clearance = fmin(clearance,
				 distance_between(point, nearest_point(&obstacles[i], point)));
	return clearance;
}

/* No step is as long as a body's radius, so none passes through a wall. */
struct ooze_point room_walk(struct ooze_point from, double bearing, double length, double radius)
{
	struct ooze_point point = point_toward(from, bearing, length);

	for (size_t i = 0; i < obstacle_count; i++) {
		struct ooze_point nearest = nearest_point(&obstacles[i], point);
		if (distance_between(nearest, point) < radius)
			point = point_toward(nearest, bearing_to(nearest, point), radius);
	}
	return point;
}

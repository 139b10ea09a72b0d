/* The museum: its size and what stands in it. */
#pragma once

#include <math.h>
#include <ooze.h>

#define ROOM_WIDTH 960
#define ROOM_HEIGHT 540
#define OUTLINE_POINTS_MAX 24

/* A box, or a round pillar as wide as one. */
struct obstacle {
	struct ooze_point center;
	double width;
	double height;
	bool round;
};

extern const struct obstacle obstacles[];
extern const size_t obstacle_count;

/* The corners of a closed wall round it; returns how many. */
size_t obstacle_outline(const struct obstacle *obstacle, struct ooze_point *corners);

/* How far a point is from the nearest obstacle; 0 inside one. */
double room_clearance(struct ooze_point point);

/* Where a body gets to when it walks this way, sliding along what it meets. */
struct ooze_point room_walk(struct ooze_point from, double bearing, double length, double radius);

static inline double distance_between(struct ooze_point a, struct ooze_point b)
{
	return hypot(b.x - a.x, b.y - a.y);
}

/* Bearings are ooze's: degrees, with 0 to the right and 90 up. */
static inline double bearing_to(struct ooze_point from, struct ooze_point to)
{
	return atan2(from.y - to.y, to.x - from.x) * 180 / M_PI;
}

static inline struct ooze_point point_toward(struct ooze_point from, double bearing, double length)
{
	return (struct ooze_point){from.x + length * cos(bearing * M_PI / 180),
				   from.y - length * sin(bearing * M_PI / 180)};
}

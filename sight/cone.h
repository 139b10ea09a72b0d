/* A cone's own shape, before any wall. */
#pragma once

#include "sight/geometry.h"

struct sight_cone {
	struct sight_point eye;
	double facing; /* from 0 up to 360 */
	double fov;
	double range;
	struct sight_point first_edge; /* unit vectors; the last is anticlockwise of the first */
	struct sight_point last_edge;
};

struct sight_cone sight_cone_make(struct sight_point eye, double facing, double fov, double range);

/*
 * Whether a point's bearing is in the arc, edges included. No double lies exactly on an edge at,
 * say, 30 degrees, so an edge is as thick as the rounding of its angle: about 1e-14 radians.
 */
bool sight_cone_faces(const struct sight_cone *cone, struct sight_point point);

/* The same angle, from 0 up to 360. */
double sight_wrap(double degrees);

/* The turn that leads from one angle to another the short way, from -180 to 180. */
double sight_short_turn(double from_degrees, double to_degrees);

/* The unit vector of an angle. At multiples of 45 degrees its direction is exact. */
struct sight_point sight_direction(double degrees);

/* The angle of a vector, from -180 to 180. */
double sight_bearing(struct sight_point step);

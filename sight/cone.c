#include "sight/cone.h"

#include <math.h>

#define EDGE_THICKNESS 0x1p-47

double sight_wrap(double degrees)
{
	if (degrees >= 0 && degrees < 360)
		return degrees;

	double wrapped = fmod(degrees, 360);
	if (wrapped <= 0)
		wrapped += 360;
	return wrapped < 360 ? wrapped : 0;
}

double sight_short_turn(double from_degrees, double to_degrees)
{
	double turn = sight_wrap(to_degrees - from_degrees);

	return turn > 180 ? turn - 360 : turn;
}

struct sight_point sight_direction(double degrees)
{
	double rest = sight_wrap(degrees);
	int quarter_turns = (rest >= 90) + (rest >= 180) + (rest >= 270);
	struct sight_point direction = {M_SQRT1_2, -M_SQRT1_2};

	rest -= 90 * quarter_turns;
	if (rest != 45) {
		double radians = rest * (M_PI / 180);
		direction = (struct sight_point){cos(radians), -sin(radians)};
	}
	while (quarter_turns--)
		direction = (struct sight_point){direction.y, -direction.x};
	return direction;
}

double sight_bearing(struct sight_point step)
{
	return atan2(-step.y, step.x) * (180 / M_PI);
}

struct sight_cone sight_cone_make(struct sight_point eye, double facing, double fov, double range)
{
	struct sight_cone cone = {
		.eye = eye, .facing = sight_wrap(facing), .fov = fov, .range = range};

	if (fov < 360) {
		cone.first_edge = sight_direction(cone.facing - fov / 2);
		cone.last_edge = sight_direction(cone.facing + fov / 2);
	}
	return cone;
}

bool sight_cone_faces(const struct sight_cone *cone, struct sight_point point)
{
	if (cone->fov >= 360)
		return true;

	struct sight_point step = sight_minus(point, cone->eye);
	if (fabs(step.x) + fabs(step.y) < 0x1p-600)
		step = (struct sight_point){step.x * 0x1p600, step.y * 0x1p600};

	double slack = -(fabs(step.x) + fabs(step.y)) * EDGE_THICKNESS;
	bool after_first = sight_cross(cone->first_edge, step) >= slack;
	bool before_last = sight_cross(step, cone->last_edge) >= slack;
	if (cone->fov > 180)
		return after_first || before_last;

	/* The edges of a cone with no width also run straight behind it. */
	return after_first && before_last &&
	       (cone->fov > 90 || sight_dot(cone->first_edge, step) >= slack);
}

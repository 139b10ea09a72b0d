/*
 * A disc is seen if the point where some ray first meets it is. The ray to its centre and the
 * cone's two edges are tried with the exact wall test, which settles most questions and all in
 * which only one ray meets the disc. What remains is settled by scanning the disc's bearings for a
 * piece of the region that overlaps it.
 */
#include "sight/probe.h"

#include "sight/exact.h"

/* Lengths that differ by this share of the coordinates are equal: the disc just touches. */
#define TOUCH 0x1p-47

#define FOUND 2 /* ends a scan */

enum sight_verdict sight_probe_point(const struct sight_view *view, const struct sight_cone *cone,
				     struct sight_point point, int64_t *budget)
{
	*budget -= 1;
	if (!sight_nearer_than(cone->eye, point, cone->range))
		return SIGHT_OUT_OF_RANGE;
	if (!sight_cone_faces(cone, point))
		return SIGHT_OUTSIDE_ARC;
	return sight_view_clear(view, cone->eye, point, budget) ? SIGHT_SEEN : SIGHT_BLOCKED;
}

static double touch_of(const struct sight_probe *probe)
{
	struct sight_point eye = probe->cone.eye;
	struct sight_point center = probe->disc.center;

	return (fabs(eye.x) + fabs(eye.y) + fabs(center.x) + fabs(center.y)) * TOUCH;
}

/* How far a ray runs before it meets the disc; infinite if it never does. */
static double distance_along(const struct sight_probe *probe, struct sight_point direction)
{
	struct sight_point step = sight_minus(probe->disc.center, probe->cone.eye);
	double radius = probe->disc.radius;
	double ahead = sight_dot(direction, step);
	double aside = fabs(sight_cross(direction, step));

	if (ahead <= 0 || aside > radius + touch_of(probe))
		return INFINITY;
	return ahead - sqrt(sight_max((radius - aside) * (radius + aside), 0));
}

/*
 * The end of a line of sight that runs `distance` along a ray. It stops a hair short, so that a
 * disc that touches a wall from behind is seen. It is also a multiple of a coarse power of two away
 * from the eye, so that on a grid a diagonal ray stays exactly on the diagonal.
 */
static struct sight_point end_of_ray(const struct sight_probe *probe, struct sight_point direction,
				     double distance)
{
	double touch = touch_of(probe);
	double grain = ldexp(1, ilogb(touch + 0x1p-1000));
	double reach = sight_max(distance - touch, 0);
	struct sight_point step = {trunc(direction.x * reach / grain),
				   trunc(direction.y * reach / grain)};

	return sight_along(probe->cone.eye, step, grain);
}

/* Gives SIGHT_OUTSIDE_ARC for a ray that does not meet the disc within range. */
static enum sight_verdict try_ray(struct sight_probe *probe, struct sight_point direction,
				  int64_t *budget)
{
	double distance = distance_along(probe, direction);

	if (distance >= probe->cone.range - touch_of(probe))
		return SIGHT_OUTSIDE_ARC;
	probe->aim = end_of_ray(probe, direction, distance);
	return sight_view_clear(probe->view, probe->cone.eye, probe->aim, budget) ? SIGHT_SEEN
										  : SIGHT_BLOCKED;
}

/* If any part of the disc is in the cone, one of these rays meets it in range. */
static enum sight_verdict try_rays(struct sight_probe *probe, struct sight_point toward,
				   int64_t *budget)
{
	const struct sight_cone *cone = &probe->cone;
	struct sight_point rays[3];
	size_t count = 0;
	enum sight_verdict verdict = SIGHT_OUTSIDE_ARC;

	if (cone->fov < 360) {
		rays[count++] = cone->first_edge;
		rays[count++] = cone->last_edge;
	}
	if (sight_cone_faces(cone, probe->disc.center))
		rays[count++] = toward;
	for (size_t i = 0; i < count && verdict != SIGHT_SEEN; i++) {
		enum sight_verdict result = try_ray(probe, rays[i], budget);
		if (result != SIGHT_OUTSIDE_ARC)
			verdict = result;
	}
	return verdict;
}

static void find_overlaps(struct sight_probe *probe, struct sight_point toward, double distance)
{
	const struct sight_cone *cone = &probe->cone;
	double half = asin(probe->disc.radius / distance) * (180 / M_PI);
	double middle = sight_short_turn(cone->facing, sight_bearing(toward));

	probe->overlap_count = 0;
	for (int turns = -1; turns <= 1; turns++) {
		double first = sight_max(middle + 360 * turns - half, -cone->fov / 2);
		double last = sight_min(middle + 360 * turns + half, cone->fov / 2);
		if (first < last)
			probe->overlaps[probe->overlap_count++] =
				(struct sight_overlap){cone->facing + first, last - first};
	}
}

static double distance_to_segment(struct sight_point point, struct sight_point from,
				  struct sight_point to)
{
	struct sight_point along = sight_minus(to, from);
	struct sight_point step = sight_minus(point, from);
	double ahead = sight_dot(step, along);
	double share = ahead > 0 ? sight_min(ahead / sight_dot(along, along), 1) : 0;
	struct sight_point off = sight_along(step, along, -share);

	return sqrt(sight_dot(off, off));
}

/* A piece has its wall, but neither its arc nor its sides, which may be the edges of shadows. */
static int take_piece(void *data, const struct sight_piece *piece, const struct sight_wall *wall)
{
	const struct sight_probe *probe = data;
	struct sight_point eye = probe->cone.eye;
	struct sight_point center = probe->disc.center;
	double radius = probe->disc.radius;
	double touch = touch_of(probe);

	if (distance_to_segment(center, eye, piece->from) < radius - touch ||
	    distance_to_segment(center, eye, piece->to) < radius - touch)
		return FOUND;
	if (wall) {
		/* Touching counts only away from the range's circle, which is not seen. */
		bool in_range = sight_nearer_than(eye, piece->from, probe->cone.range - touch) ||
				sight_nearer_than(eye, piece->to, probe->cone.range - touch);
		double reach = in_range ? radius + touch : radius - touch;
		return distance_to_segment(center, piece->from, piece->to) <= reach ? FOUND : 0;
	}

	struct sight_point step = sight_minus(center, eye);
	bool between = sight_cross(sight_minus(piece->from, eye), step) > 0 &&
		       sight_cross(step, sight_minus(piece->to, eye)) > 0;
	return between ? FOUND : 0;
}

/* No ray first meets the disc beyond its centre's distance. */
static void scan_next_overlap(struct sight_probe *probe)
{
	struct sight_overlap overlap = probe->overlaps[--probe->overlap_count];
	struct sight_point step = sight_minus(probe->disc.center, probe->cone.eye);

	sight_scan_init(&probe->scan, probe->view, probe->cone.eye,
			sight_min(probe->cone.range, hypot(step.x, step.y)), overlap.first_bearing,
			overlap.width);
}

enum sight_verdict sight_probe_resume(struct sight_probe *probe, int64_t *budget)
{
	const struct sight_receiver receiver = {take_piece, probe};

	for (;; scan_next_overlap(probe)) {
		int status = sight_scan_run(&probe->scan, &receiver, budget);
		if (status != 0)
			return status == FOUND ? SIGHT_SEEN : SIGHT_UNDECIDED;
		if (probe->overlap_count == 0)
			return SIGHT_BLOCKED;
	}
}

static enum sight_verdict start_disc(struct sight_probe *probe, int64_t *budget)
{
	const struct sight_cone *cone = &probe->cone;
	struct sight_point step = sight_minus(probe->disc.center, cone->eye);

	*budget -= 1;
	if (cone->range == 0 ||
	    !sight_nearer_than(cone->eye, probe->disc.center, cone->range + probe->disc.radius))
		return SIGHT_OUT_OF_RANGE;

	double distance = hypot(step.x, step.y);
	if (distance <= probe->disc.radius)
		return SIGHT_SEEN;
	if (distance - probe->disc.radius >= cone->range - touch_of(probe))
		return SIGHT_OUT_OF_RANGE;

	struct sight_point toward = {step.x / distance, step.y / distance};
	*budget -= 4;
	enum sight_verdict verdict = try_rays(probe, toward, budget);
	if (verdict != SIGHT_BLOCKED)
		return verdict;
	find_overlaps(probe, toward, distance);
	if (probe->overlap_count == 0)
		return SIGHT_BLOCKED;
	*budget -= 8;
	scan_next_overlap(probe);
	return sight_probe_resume(probe, budget);
}

enum sight_verdict sight_probe_start(struct sight_probe *probe, const struct sight_view *view,
				     const struct sight_cone *cone, struct sight_disc disc,
				     int64_t *budget)
{
	struct sight_point step = sight_minus(disc.center, cone->eye);
	double reach = cone->range + disc.radius;

	/* Most of the pairs in a scene are nowhere near each other. */
	if (sight_dot(step, step) > reach * reach * 1.001 + 0x1p-1000)
		return SIGHT_OUT_OF_RANGE;
	probe->view = view;
	probe->cone = *cone;
	probe->disc = disc;
	probe->aim = disc.center;

	/* A disc is seen if its centre is, and that answer is exact. */
	enum sight_verdict verdict = sight_probe_point(view, cone, disc.center, budget);
	if (verdict == SIGHT_SEEN || disc.radius == 0)
		return verdict;

	/* Likewise it is in range if its centre is, so range never depends on the cone's facing. */
	enum sight_verdict of_disc = start_disc(probe, budget);
	return of_disc == SIGHT_OUT_OF_RANGE ? verdict : of_disc;
}

const struct sight_wall *sight_probe_blocker(const struct sight_probe *probe, int64_t *budget)
{
	return sight_view_blocker(probe->view, probe->cone.eye, probe->aim, budget);
}

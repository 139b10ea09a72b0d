#include "sight/scan.h"

#include "sight/cone.h"
#include "sight/exact.h"
#include "sight/index/lanes.h"

/* These keep the horizon's arithmetic finite, whatever the walls. */
#define DEPTH_MIN 0x1p-400
#define STRETCH_WIDTH_MIN 0x1p-60

#define WEDGE_WIDTH_MIN 0x1p-48

static void turn_quadrant(struct sight_quadrant *quadrant, int quarter_turns)
{
	int turns = quarter_turns % 4;

	quadrant->swapped = turns % 2;
	quadrant->sign_x = turns == 0 || turns == 3 ? 1 : -1;
	quadrant->sign_y = turns < 2 ? -1 : 1;
}

static struct sight_point into_quadrant(const struct sight_quadrant *quadrant,
					struct sight_point point)
{
	struct sight_point step = sight_minus(point, quadrant->eye);

	return (struct sight_point){quadrant->sign_x * (quadrant->swapped ? step.y : step.x),
				    quadrant->sign_y * (quadrant->swapped ? step.x : step.y)};
}

static double slant_of(double degrees, int *quarter_turns)
{
	*quarter_turns = (int)(degrees / 90);

	struct sight_point direction = sight_direction(sight_max(degrees - 90 * *quarter_turns, 0));
	return fabs(direction.y) / (direction.x + fabs(direction.y));
}

void sight_scan_init(struct sight_scan *scan, const struct sight_view *view, struct sight_point eye,
		     double range, double first_bearing, double width_degrees)
{
	double first = sight_wrap(first_bearing);

	scan->view = view;
	scan->range = range;
	scan->start = slant_of(first, &scan->quarter_turns);
	scan->last_end =
		slant_of(first + (range > 0 ? width_degrees : 0), &scan->last_quarter_turns);
	scan->wedge_width = 1;
	scan->quadrant.eye = eye;
	scan->horizon.count = 0;
	scan->agenda.list_count = 0;
	scan->agenda.stack_count = 0;
}

/*
 * Where a wall that runs anticlockwise from `from` to `to` lies in the quadrant, if anywhere. An
 * end outside of it is replaced by the wall's meeting with an axis. `area` is the ends' cross
 * product.
 */
static bool make_stretch(struct sight_point from, struct sight_point to, double area,
			 struct sight_stretch *stretch)
{
	bool from_inside = (from.x >= 0) & (from.y >= 0);
	bool to_inside = (to.x >= 0) & (to.y >= 0);

	if (!from_inside && !(from.y < 0 && to.y > 0))
		return false;
	if (!to_inside && !(to.x < 0 && from.x > 0))
		return false;

	double start_depth = from_inside ? from.x + from.y : area / (to.y - from.y);
	double end_depth = to_inside ? to.x + to.y : area / (from.x - to.x);
	stretch->start = from_inside ? from.y / start_depth : 0;
	stretch->end = to_inside ? to.y / end_depth : 1;

	double width = stretch->end - stretch->start;
	if (width < STRETCH_WIDTH_MIN)
		return false;
	stretch->start_weight = 1 / (sight_max(start_depth, DEPTH_MIN) * width);
	stretch->end_weight = 1 / (sight_max(end_depth, DEPTH_MIN) * width);
	return true;
}

/* A wall in line with the eye hides a ray at most, which has no area. */
static bool project_wall(const struct sight_scan *scan, const struct sight_wall *wall,
			 struct sight_stretch *stretch)
{
	const struct sight_segment *segment = &wall->segment;
	const struct sight_point ends[2] = {into_quadrant(&scan->quadrant, segment->from),
					    into_quadrant(&scan->quadrant, segment->to)};
	double left = ends[0].x * ends[1].y;
	double right = ends[0].y * ends[1].x;
	bool clockwise = left < right;

	if (!sight_sign_is_sure(left - right, fabs(left) + fabs(right))) {
		int turn = sight_turn_in_doubt(scan->quadrant.eye, segment->from, segment->to);
		if (turn == 0)
			return false;
		clockwise = turn < 0;
	}
	stretch->wall = wall;
	return sight_view_has(scan->view, wall) &&
	       make_stretch(ends[clockwise], ends[!clockwise], fabs(left - right), stretch);
}

/* Returns a bit for each child whose box is in range and in the quadrant. */
static unsigned look_at(const struct sight_scan *scan, const struct sight_node *node,
			struct sight_outlook *outlook)
{
	const struct sight_quadrant *quadrant = &scan->quadrant;
	const float eye[2] = {(float)quadrant->eye.x, (float)quadrant->eye.y};
	const int x_axis = quadrant->swapped;
	const int y_axis = !quadrant->swapped;
	const float margin = (float)sight_margin(quadrant->eye) + node->margin;
	const float range = (float)scan->range + margin;
	unsigned bits = 0;

#pragma GCC unroll 4
	for (uint32_t i = 0; i < SIGHT_FANOUT; i += LANE_COUNT) {
		float_lanes x = (lanes_load(&node->center[x_axis][i]) - eye[x_axis]) *
				(float)quadrant->sign_x;
		float_lanes y = (lanes_load(&node->center[y_axis][i]) - eye[y_axis]) *
				(float)quadrant->sign_y;
		float_lanes reach_x = lanes_magnitude(lanes_load(&node->reach[x_axis][i])) + margin;
		float_lanes reach_y = lanes_magnitude(lanes_load(&node->reach[y_axis][i])) + margin;
		float_lanes near_x = lanes_at_least_zero(x - reach_x);
		float_lanes near_y = lanes_at_least_zero(y - reach_y);
		float_lanes far_x = x + reach_x;
		float_lanes far_y = y + reach_y;
		float_lanes start = near_y / (far_x + near_y) - (float)SIGHT_MARGIN;
		float_lanes end = far_y / (near_x + far_y) + (float)SIGHT_MARGIN;

		lanes_store(&outlook->start[i], start);
		lanes_store(&outlook->end[i], end);
		lanes_store(&outlook->nearness[i], (float)(1 + SIGHT_MARGIN) / (near_x + near_y));
		bits |= lanes_bits((far_x > 0) & (far_y > 0) &
				   (near_x * near_x + near_y * near_y <= range * range))
			<< i;
	}
	return bits & ((1U << node->count) - 1);
}

/*
 * All are worked out before any is inserted, so that no branch has to wait for a division. Returns
 * how many were looked at.
 */
static size_t add_walls(struct sight_scan *scan, struct sight_span *first,
			const struct sight_wall *walls, unsigned bits)
{
	struct sight_stretch stretches[SIGHT_FANOUT];
	size_t count = 0;
	size_t tried = 0;

	for (; bits; bits &= bits - 1, tried++)
		count += project_wall(scan, &walls[__builtin_ctz(bits)], &stretches[count]);
	sight_horizon_insert(&scan->horizon, first, stretches, count);
	return tried;
}

static void visit_next(struct sight_scan *scan, int64_t *budget)
{
	struct sight_visit visit = sight_agenda_take(&scan->agenda);
	const struct sight_tree *tree = scan->view->trees[visit.tree];
	const struct sight_node *node = &tree->nodes[visit.node];
	struct sight_outlook outlook;
	struct sight_gaps gaps;

	*budget -= 2;
	if (!sight_horizon_find_gaps(&scan->horizon, &visit.box, &gaps))
		return;

	unsigned bits = look_at(scan, node, &outlook);
	bits &= sight_gaps_show(&gaps, &outlook);
	*budget -= 2;
	if (node->leaf) {
		*budget -=
			2 * (int64_t)add_walls(scan, gaps.first, &tree->walls[node->first], bits);
		return;
	}
	for (; bits; bits &= bits - 1, *budget -= 2) {
		uint32_t i = (uint32_t)__builtin_ctz(bits);
		sight_agenda_add(&scan->agenda,
				 (struct sight_visit){
					 {outlook.start[i], outlook.end[i], outlook.nearness[i]},
					 (node->first + i) & 0xffffff,
					 visit.tree});
	}
}

/* Returns false if there is none left. */
static bool begin_wedge(struct sight_scan *scan)
{
	const struct sight_bounds everywhere = {-INFINITY, INFINITY, INFINITY};

	if (scan->start >= 1) {
		scan->quarter_turns++;
		scan->start = 0;
	}

	double limit = scan->quarter_turns < scan->last_quarter_turns ? 1 : scan->last_end;
	if (scan->quarter_turns > scan->last_quarter_turns || scan->start >= limit)
		return false;
	turn_quadrant(&scan->quadrant, scan->quarter_turns);
	sight_horizon_init(&scan->horizon, scan->start,
			   sight_min(scan->start + scan->wedge_width, limit));
	for (uint8_t i = 0; i < scan->view->tree_count; i++)
		sight_agenda_add(&scan->agenda, (struct sight_visit){.box = everywhere, .tree = i});
	return true;
}

/* The next wedge is given the width that would have filled most of this one's horizon. */
static void end_wedge(struct sight_scan *scan)
{
	double end = scan->horizon.end;
	double room = 0.75 * SIGHT_HORIZON_SPANS / (double)scan->horizon.count;

	scan->wedge_width = sight_max((end - scan->start) * room, WEDGE_WIDTH_MIN);
	scan->start = end;
	scan->horizon.count = 0;
}

int sight_scan_run(struct sight_scan *scan, const struct sight_receiver *receiver, int64_t *budget)
{
	while (scan->horizon.count > 0 || begin_wedge(scan)) {
		while (!sight_agenda_is_empty(&scan->agenda) && *budget > 0)
			visit_next(scan, budget);
		if (!sight_agenda_is_empty(&scan->agenda))
			return 1;

		int status = sight_scan_deliver(scan, receiver);
		if (status != 0)
			return status;
		*budget -= 4 + (int64_t)scan->horizon.count;
		end_wedge(scan);
	}
	return 0;
}

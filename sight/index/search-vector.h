/*
 * The walk through the trees along a line: the body of a function that search.h declares.
 * Include search.h, define SEARCH_FUNCTION, and then include this once.
 */
#include "sight/index/lanes.h"

/* More than a product can lose by being too small for a float. */
#define UNDERFLOW 0x1p-100F

/* A line as the tests in floats want it: its middle, and the step from there to its end. */
struct rough_line {
	float center[2];
	float step[2];
	float reach[2];
	float margin;
};

static inline LANES_FUNCTION struct rough_line roughen(struct sight_point from,
						       struct sight_point to)
{
	struct sight_point step = sight_minus(to, from);
	float step_x = (float)step.x / 2;
	float step_y = (float)step.y / 2;

	return (struct rough_line){
		.center = {(float)(from.x + to.x) / 2, (float)(from.y + to.y) / 2},
		.step = {step_x, step_y},
		.reach = {fabsf(step_x), fabsf(step_y)},
		.margin = (float)sight_max(sight_margin(from), sight_margin(to)),
	};
}

/* A bit for each child whose box neither axis, nor the line's normal, separates from the line. */
static inline LANES_FUNCTION unsigned boxes_near(const struct sight_node *node,
						 const struct rough_line *line)
{
	float margin = node->margin + line->margin;
	unsigned bits = 0;

#pragma GCC unroll 4
	for (int i = 0; i < SIGHT_FANOUT; i += LANE_COUNT) {
		float_lanes x = lanes_load(&node->center[0][i]) - line->center[0];
		float_lanes y = lanes_load(&node->center[1][i]) - line->center[1];
		float_lanes reach_x = lanes_load(&node->reach[0][i]) + margin;
		float_lanes reach_y = lanes_load(&node->reach[1][i]) + margin;
		float_lanes off = lanes_magnitude(x * line->step[1] - y * line->step[0]);
		float_lanes allowed =
			reach_x * line->reach[1] + reach_y * line->reach[0] + UNDERFLOW;

		bits |= lanes_bits((lanes_magnitude(x) <= reach_x + line->reach[0]) &
				   (lanes_magnitude(y) <= reach_y + line->reach[1]) &
				   (off <= allowed))
			<< i;
	}
	return bits & ((1U << node->count) - 1);
}

/* A bit for each wall of a leaf that may meet the line, and in `crossing` each that surely does. */
static inline LANES_FUNCTION unsigned walls_near(const struct sight_node *node,
						 const struct rough_line *line, unsigned *crossing)
{
	float margin = 2 * (node->margin + line->margin);
	unsigned bits = 0;

	*crossing = 0;
#pragma GCC unroll 4
	for (int i = 0; i < SIGHT_FANOUT; i += LANE_COUNT) {
		float_lanes x = lanes_load(&node->center[0][i]) - line->center[0];
		float_lanes y = lanes_load(&node->center[1][i]) - line->center[1];
		float_lanes wall_x = lanes_load(&node->reach[0][i]);
		float_lanes wall_y = lanes_load(&node->reach[1][i]);

		/* They meet where each of the first two is at most the third. */
		float_lanes along_line = lanes_magnitude(x * wall_y - y * wall_x);
		float_lanes along_wall = lanes_magnitude(x * line->step[1] - y * line->step[0]);
		float_lanes whole =
			lanes_magnitude(wall_y * line->step[0] - wall_x * line->step[1]);
		float_lanes doubt =
			(lanes_magnitude(x) + lanes_magnitude(y) + lanes_magnitude(wall_x) +
			 lanes_magnitude(wall_y) + (line->reach[0] + line->reach[1])) *
				margin +
			UNDERFLOW;

		bits |= lanes_bits((along_line <= whole + doubt) & (along_wall <= whole + doubt))
			<< i;
		*crossing |= lanes_bits((along_line < whole - doubt) & (along_wall < whole - doubt))
			     << i;
	}
	return bits & ((1U << node->count) - 1);
}

/* Once a wall is found, only as much of the line as leads a little past it is worth searching. */
static LANES_FUNCTION __attribute__((noinline)) void shorten(const struct sight_search *search,
							     struct rough_line *line)
{
	struct sight_point from = search->line.from;
	double share = sight_min(search->found_at + 0x1p-20, 1);

	*line = roughen(from, sight_along(from, sight_minus(search->line.to, from), share));
}

/* Returns whether the search is over. */
static inline LANES_FUNCTION bool search_leaf(struct sight_search *search,
					      const struct sight_tree *tree,
					      const struct sight_node *node,
					      struct rough_line *line)
{
	unsigned crossing = 0;
	unsigned bits = walls_near(node, line, &crossing);

	if (bits == 0)
		return false;
	if (crossing && search->any_will_do && tree->removed_count == 0) {
		search->found = tree->walls + node->first + __builtin_ctz(crossing);
		return true;
	}
	if (sight_search_walls(search, tree->walls + node->first, bits))
		return true;
	if (search->found)
		shorten(search, line);
	return false;
}

static inline LANES_FUNCTION bool
search_tree(struct sight_search *search, const struct sight_tree *tree, struct rough_line *line)
{
	uint32_t stack[SIGHT_TREE_DEPTH_MAX * SIGHT_FANOUT];
	size_t height = 0;

	for (const struct sight_node *node = tree->nodes;; node = &tree->nodes[stack[--height]]) {
		search->work += 2;
		if (!node->leaf)
			for (unsigned bits = boxes_near(node, line); bits; bits &= bits - 1)
				stack[height++] = node->first + (uint32_t)__builtin_ctz(bits);
		else if (search_leaf(search, tree, node, line))
			return true;
		if (height == 0)
			return false;
	}
}

LANES_FUNCTION void SEARCH_FUNCTION(struct sight_search *search, struct sight_point from,
				    struct sight_point to)
{
	struct rough_line line = roughen(from, to);

	for (size_t i = 0; i < search->view->tree_count; i++)
		if (search_tree(search, search->view->trees[i], &line))
			return;
}

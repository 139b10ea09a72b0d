#include "protocol/sight/view.h"

#include <stdlib.h>
#include <string.h>

#include "protocol/sight/exact.h"

struct sight_view *sight_view_hold(struct sight_view *view)
{
	view->references++;
	return view;
}

void sight_tree_release(struct sight_tree *tree)
{
	if (!tree || --tree->references > 0)
		return;
	for (size_t i = 0; i < tree->wall_count; i++)
		sight_run_release(tree->walls[i].run);
	free(tree->walls);
	free(tree->nodes);
	free(tree);
}

void sight_view_release(struct sight_view *view)
{
	if (!view || --view->references > 0)
		return;
	for (size_t i = 0; i < view->tree_count; i++)
		sight_tree_release(view->trees[i]);
	free(view);
}

/* A line as the box test wants it: its middle, and the step from there to its end. */
struct rough_line {
	float center[2];
	float step[2];
	float reach[2];
	float slack;
};

static inline struct rough_line roughen(const struct sight_segment *line)
{
	struct sight_point step = sight_minus(line->to, line->from);
	double margin = sight_max(sight_margin(line->from), sight_margin(line->to));

	return (struct rough_line){
		.center = {(float)(line->from.x + step.x / 2), (float)(line->from.y + step.y / 2)},
		.step = {(float)(step.x / 2), (float)(step.y / 2)},
		.reach = {(float)(fabs(step.x) / 2 + margin), (float)(fabs(step.y) / 2 + margin)},
		.slack = (float)((fabs(step.x) + fabs(step.y)) * margin + 0x1p-100),
	};
}

/* A bit for each child whose box neither axis, nor the line's normal, separates from the line. */
static inline unsigned children_near(const struct sight_node *node, const struct rough_line *line)
{
	unsigned bits = 0;

#pragma GCC unroll 2
	for (int group = 0; group < SIGHT_GROUPS; group++) {
		float_lanes x = node->center[0][group] - line->center[0];
		float_lanes y = node->center[1][group] - line->center[1];
		float_lanes reach_x = node->reach[0][group];
		float_lanes reach_y = node->reach[1][group];
		float_lanes off = lanes_magnitude(x * line->step[1] - y * line->step[0]);
		float_lanes allowed = reach_x * fabsf(line->step[1]) +
				      reach_y * fabsf(line->step[0]) + line->slack;

		bits |= lanes_bits((lanes_magnitude(x) <= reach_x + line->reach[0]) &
				   (lanes_magnitude(y) <= reach_y + line->reach[1]) &
				   (off <= allowed))
			<< (group * LANE_COUNT);
	}
	return bits & ((1U << node->count) - 1);
}

struct search {
	const struct sight_view *view;
	const struct sight_segment *line;
	bool any_will_do;
	const struct sight_wall *found;
	double found_at;
	int64_t work;
};

/* How far along the line a wall that blocks it is first met, from 0 to 1. */
static double meeting_point(const struct sight_segment *wall, const struct sight_segment *line)
{
	struct sight_point step = sight_minus(line->to, line->from);
	struct sight_point from = sight_minus(wall->from, line->from);
	struct sight_point to = sight_minus(wall->to, line->from);
	struct sight_point along = sight_minus(to, from);
	double slant = sight_cross(step, along);
	double share = slant != 0 ? sight_cross(from, along) / slant
				  : sight_min(sight_dot(from, step), sight_dot(to, step)) /
					    sight_dot(step, step);

	return share > 0 ? sight_min(share, 1) : 0;
}

static bool sorts_before(const struct sight_wall *a, const struct sight_wall *b)
{
	int order = strcmp(a->run->name, b->run->name);

	return order ? order < 0 : a->number < b->number;
}

static void keep_if_nearer(struct search *search, const struct sight_wall *wall)
{
	double at = meeting_point(&wall->segment, search->line);

	search->work++;
	if (!search->found || at < search->found_at ||
	    (at == search->found_at && sorts_before(wall, search->found))) {
		search->found = wall;
		search->found_at = at;
	}
}

/* Returns whether the search is over. */
static inline bool search_leaf(struct search *search, const struct sight_wall *walls, unsigned bits)
{
	for (; bits; bits &= bits - 1) {
		const struct sight_wall *wall = &walls[__builtin_ctz(bits)];
		search->work++;
		if (!sight_wall_blocks(&wall->segment, search->line) ||
		    !sight_view_has(search->view, wall))
			continue;
		if (search->any_will_do) {
			search->found = wall;
			return true;
		}
		keep_if_nearer(search, wall);
	}
	return false;
}

static inline bool search_tree(struct search *search, const struct sight_tree *tree,
			       const struct rough_line *line)
{
	uint32_t stack[SIGHT_TREE_DEPTH_MAX * SIGHT_FANOUT];
	size_t height = 0;

	for (uint32_t index = 0;; index = stack[--height]) {
		const struct sight_node *node = &tree->nodes[index];
		unsigned bits = children_near(node, line);
		search->work++;
		if (!node->leaf)
			for (; bits; bits &= bits - 1)
				stack[height++] = node->first + (uint32_t)__builtin_ctz(bits);
		else if (search_leaf(search, tree->walls + node->first, bits))
			return true;
		if (height == 0)
			return false;
	}
}

static const struct sight_wall *find(const struct sight_view *view,
				     const struct sight_segment *line, bool any_will_do,
				     int64_t *budget)
{
	struct search search = {.view = view, .line = line, .any_will_do = any_will_do};
	struct rough_line rough = roughen(line);

	for (size_t i = 0; i < view->tree_count; i++)
		if (search_tree(&search, view->trees[i], &rough))
			break;
	*budget -= search.work;
	return search.found;
}

bool sight_view_clear(const struct sight_view *view, const struct sight_segment *line,
		      int64_t *budget)
{
	return !find(view, line, true, budget);
}

const struct sight_wall *sight_view_blocker(const struct sight_view *view,
					    const struct sight_segment *line, int64_t *budget)
{
	return find(view, line, false, budget);
}

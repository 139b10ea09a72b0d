#include "sight/index/tree.h"

#include <errno.h>
#include <stdlib.h>

#define SAMPLE_COUNT 32
#define CUT_STRIDE 4096

/* Below this depth shares are simply halved, so that no map can make the tree deeper than it may.
 */
#define FREE_DEPTH (SIGHT_TREE_DEPTH_MAX - 7)

/* Twice the middle of a wall, along one axis. */
static double middle(const struct sight_wall *wall, bool by_y)
{
	const struct sight_segment *segment = &wall->segment;

	return by_y ? segment->from.y + segment->to.y : segment->from.x + segment->to.x;
}

/* Twice the longer side of its box. */
static double length(const struct sight_wall *wall)
{
	struct sight_point step = sight_minus(wall->segment.to, wall->segment.from);

	return 2 * sight_max(fabs(step.x), fabs(step.y));
}

/*
 * Cuts at the mean of the axis on which a sample of the walls is spread most. A cut by length takes
 * off those that are longer than that spread, each of which would swell its neighbours' boxes.
 */
static struct sight_cut plan_cut(const struct sight_tree *tree, struct sight_share *share,
				 bool by_length)
{
	const struct sight_wall *walls = tree->walls + share->first;
	uint32_t stride = share->count / SAMPLE_COUNT + 1;
	double mean[2];
	double spread[2];

	for (int axis = 0; axis < 2; axis++) {
		double origin = middle(walls, axis);
		double sum = 0;
		double squares = 0;
		double count = 0;
		for (uint32_t i = 0; i < share->count; i += stride) {
			double offset = middle(&walls[i], axis) - origin;
			sum += offset;
			squares += offset * offset;
			count++;
		}
		mean[axis] = origin + sum / count;
		spread[axis] = sqrt(sight_max(squares - sum * sum / count, 0) / count);
	}

	bool by_y = spread[1] > spread[0];
	return (struct sight_cut){.share = share,
				  .by_y = by_y,
				  .by_length = by_length,
				  .pivot = by_length ? spread[by_y] : mean[by_y]};
}

/* Swaps every wall, needed or not: a branch here would be guessed wrong half of the time. */
static void sort_some(struct sight_tree *tree, struct sight_cut *cut, int64_t *budget)
{
	struct sight_wall *walls = tree->walls + cut->share->first;
	uint32_t left = cut->share->count - cut->sorted_count;
	uint32_t end = cut->sorted_count + (left < CUT_STRIDE ? left : CUT_STRIDE);
	uint32_t below = cut->below_count;

	for (uint32_t i = cut->sorted_count; i < end; i++) {
		struct sight_wall wall = walls[i];
		walls[i] = walls[below];
		walls[below] = wall;
		below += (cut->by_length ? length(&wall) : middle(&wall, cut->by_y)) < cut->pivot;
	}
	*budget -= 4 + (end - cut->sorted_count) / 4;
	cut->sorted_count = end;
	cut->below_count = below;
}

static void split_share(struct sight_builder *builder, struct sight_share *share, uint32_t below)
{
	if (below == 0 || below == share->count)
		below = share->count / 2;
	builder->shares[builder->share_count++] =
		(struct sight_share){share->first + below, share->count - below};
	share->count = below;
}

/* Long walls are only set apart if they are few. */
static void end_cut(struct sight_builder *builder, int depth)
{
	struct sight_share *share = builder->cut.share;
	uint32_t below = builder->cut.below_count;

	builder->cut.share = NULL;
	if (!builder->cut.by_length)
		split_share(builder, share, depth < FREE_DEPTH ? below : 0);
	else if (below < share->count && share->count - below <= SIGHT_FANOUT &&
		 below > SIGHT_FANOUT)
		split_share(builder, share, below);
}

/* The share to cut next, or NULL once the node is full or its shares would all fit in leaves. */
static struct sight_share *largest_share(struct sight_builder *builder)
{
	struct sight_share *largest = builder->shares;

	for (uint32_t i = 1; i < builder->share_count; i++)
		if (builder->shares[i].count > largest->count)
			largest = &builder->shares[i];
	return builder->share_count < SIGHT_FANOUT && largest->count > SIGHT_FANOUT ? largest
										    : NULL;
}

/* Until it is divided, a node's `first` and `count` are its share of the walls. */
static int append_shares(struct sight_builder *builder, int depth)
{
	struct sight_tree *tree = builder->tree;

	if (builder->node_count + builder->share_count > builder->node_capacity) {
		size_t capacity =
			builder->node_capacity + builder->share_count + tree->wall_count / 32;
		struct sight_node *nodes = realloc(tree->nodes, capacity * sizeof(*nodes));
		if (!nodes)
			return -ENOMEM;
		tree->nodes = nodes;
		builder->node_capacity = capacity;
	}
	for (uint32_t i = 0; i < builder->share_count; i++)
		tree->nodes[builder->node_count++] = (struct sight_node){
			.first = builder->shares[i].first,
			.count = builder->shares[i].count,
			.depth = (uint8_t)depth,
			.leaf = builder->shares[i].count <= SIGHT_FANOUT,
		};
	builder->share_count = 0;
	return 0;
}

static int adopt_shares(struct sight_builder *builder)
{
	size_t parent = builder->divided_count;
	struct sight_share children = {(uint32_t)builder->node_count, builder->share_count};
	int error = append_shares(builder, builder->tree->nodes[parent].depth + 1);

	if (error)
		return error;
	builder->tree->nodes[parent].first = children.first;
	builder->tree->nodes[parent].count = children.count;
	builder->divided_count++;
	return 0;
}

static int divide_some(struct sight_builder *builder, int64_t *budget)
{
	const struct sight_node *node = &builder->tree->nodes[builder->divided_count];
	struct sight_cut *cut = &builder->cut;

	*budget -= 1;
	if (node->leaf) {
		builder->divided_count++;
		return 0;
	}
	if (builder->share_count == 0) {
		builder->shares[builder->share_count++] =
			(struct sight_share){node->first, node->count};
		*cut = plan_cut(builder->tree, builder->shares, node->depth < FREE_DEPTH);
	} else if (!cut->share) {
		struct sight_share *share = largest_share(builder);
		if (!share)
			return adopt_shares(builder);
		*cut = plan_cut(builder->tree, share, false);
	}
	sort_some(builder->tree, cut, budget);
	if (cut->sorted_count == cut->share->count)
		end_cut(builder, node->depth);
	return 0;
}

/* The diagonal of a box round all of a node's children. */
static struct sight_segment diagonal_of(const struct sight_node *node)
{
	double low[2] = {INFINITY, INFINITY};
	double high[2] = {-INFINITY, -INFINITY};

	for (int axis = 0; axis < 2; axis++)
		for (uint32_t i = 0; i < node->count; i++) {
			double center = node->center[axis][i];
			double reach = fabsf(node->reach[axis][i]);
			low[axis] = sight_min(low[axis], center - reach - node->margin);
			high[axis] = sight_max(high[axis], center + reach + node->margin);
		}
	return (struct sight_segment){{low[0], low[1]}, {high[0], high[1]}};
}

static void bound(const struct sight_tree *tree, struct sight_node *node)
{
	double margin = 0;

	for (uint32_t i = 0; i < node->count; i++) {
		struct sight_segment diagonal =
			node->leaf ? tree->walls[node->first + i].segment
				   : diagonal_of(&tree->nodes[node->first + i]);
		struct sight_point from = diagonal.from;
		struct sight_point to = diagonal.to;

		node->center[0][i] = (float)((from.x + to.x) / 2);
		node->center[1][i] = (float)((from.y + to.y) / 2);
		node->reach[0][i] = (float)((to.x - from.x) / 2);
		node->reach[1][i] = (float)((to.y - from.y) / 2);
		margin = sight_max(margin, sight_max(sight_margin(from), sight_margin(to)));
	}
	node->margin = (float)margin;
}

int sight_builder_run(struct sight_builder *builder, int64_t *budget)
{
	struct sight_tree *tree = builder->tree;
	int error = 0;

	if (builder->node_count == 0) {
		builder->shares[0] = (struct sight_share){0, (uint32_t)tree->wall_count};
		builder->share_count = 1;
		error = append_shares(builder, 0);
	}
	while (!error && builder->divided_count<builder->node_count && * budget> 0)
		error = divide_some(builder, budget);
	if (error)
		return error;

	for (; builder->bounded_count<builder->node_count && * budget> 0; *budget -= 4)
		bound(tree, &tree->nodes[builder->node_count - ++builder->bounded_count]);
	return builder->bounded_count < builder->node_count;
}

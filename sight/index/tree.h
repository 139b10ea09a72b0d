/*
 * A bounding-box tree over walls, sixteen children to a node, that never changes once it is built.
 *
 * Nodes hold floats, so that several children are tested at once. Such a test allows SIGHT_MARGIN
 * of the node's coordinates and as much of its own, which is more than all of its rounding; what
 * falls within that margin is left to the exact predicates.
 */
#pragma once

#include <math.h>

#include "sight/geometry.h"

#define SIGHT_FANOUT 16
#define SIGHT_TREE_DEPTH_MAX 16 /* holds for up to 2^24 walls */
#define SIGHT_MARGIN 0x1p-21

struct sight_wall {
	struct sight_segment segment;
	struct sight_run *run;
	size_t number; /* among the segments of its name */
};

/* A child is given by a diagonal of its box. In a leaf, that is the wall itself. */
struct sight_node {
	float margin;
	uint32_t first; /* the children are a run of nodes, or of walls */
	uint32_t count;
	uint8_t depth;
	bool leaf;
	float center[2][SIGHT_FANOUT]; /* x, then y */
	float reach[2][SIGHT_FANOUT];  /* from there to one end */
};

struct sight_tree {
	size_t references;
	struct sight_node *nodes; /* the root is first */
	struct sight_wall *walls;
	size_t wall_count;
	size_t removed_count;
};

/* What to allow for rounding in a float test that involves this point. */
static inline double sight_margin(struct sight_point point)
{
	return sight_max(fabs(point.x), fabs(point.y)) * SIGHT_MARGIN + 0x1p-50;
}

/* A run of a tree's walls. */
struct sight_share {
	uint32_t first;
	uint32_t count;
};

/* Gives a tree with one or more walls its nodes. Set `tree` and zero the rest. */
struct sight_builder {
	struct sight_tree *tree;
	size_t node_count;
	size_t node_capacity;
	size_t divided_count; /* nodes get their children from the first on, */
	size_t bounded_count; /* and then their boxes from the last back */

	/* How far the node being divided has got. */
	struct sight_share shares[SIGHT_FANOUT];
	uint32_t share_count;
	struct sight_cut {
		struct sight_share *share; /* NULL between cuts */
		bool by_y;
		bool by_length;
		double pivot;
		uint32_t sorted_count;
		uint32_t below_count;
	} cut;
};

/* Returns 0 when done, 1 when the budget ran out, or -ENOMEM; after either it can be called again.
 */
int sight_builder_run(struct sight_builder *builder, int64_t *budget);

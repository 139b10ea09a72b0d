/*
 * The spatial index: a few unchanging trees of falling size. An update builds one new tree from the
 * new walls and from those trees that are not much larger, so a door that moves on a huge map costs
 * a tiny tree, and no wall is rebuilt more than a logarithmic number of times. A removed wall is
 * only marked, until half of its tree is gone.
 *
 * Changes are noted at once and show in the next edition, which can be built in slices while the
 * last one goes on answering.
 */
#pragma once

#include "sight/index/view.h"

struct sight_index {
	struct sight_view *view; /* the latest edition that is complete */
	uint64_t edition_due;    /* the one that has every change so far */

	/* The rest is private. */
	LIST_HEAD(sight_run_list, sight_run) waiting;
	size_t waiting_count; /* of segments */
	SLIST_HEAD(, sight_run) removed;

	/* The edition in the making: `draft` keeps the first trees of `view`, and gets one more. */
	struct sight_view *draft;
	struct sight_run_list incoming;
	size_t source_tree;
	size_t source_wall;
	struct sight_builder builder;
};

/* The index must not move in memory afterwards. Returns 0 or -ENOMEM. */
int sight_index_init(struct sight_index *index);

/* Views that are still held stay good. */
void sight_index_finish(struct sight_index *index);

/* A run is added once, to one index, and removed at most once. The index holds it meanwhile. */
void sight_index_add(struct sight_index *index, struct sight_run *run);
void sight_index_remove(struct sight_index *index, struct sight_run *run);

static inline bool sight_index_is_current(const struct sight_index *index)
{
	return index->view->edition == index->edition_due;
}

/* Returns 0 once current, 1 when the budget ran out, or -ENOMEM; it can always be called again. */
int sight_index_update(struct sight_index *index, int64_t *budget);

/* One edition of the index. It answers the same for as long as it is held, whatever else changes.
 */
#pragma once

#include "sight/index/run.h"
#include "sight/index/tree.h"

#define SIGHT_TREES_MAX 25 /* each is under half the size of the one before it */

struct sight_view {
	size_t references;
	uint64_t edition;
	size_t tree_count;
	struct sight_tree *trees[SIGHT_TREES_MAX];
};

/* Returns its argument. */
struct sight_view *sight_view_hold(struct sight_view *view);

/* Each takes NULL. */
void sight_view_release(struct sight_view *view);
void sight_tree_release(struct sight_tree *tree);

/* Trees keep removed walls until they are next rebuilt. */
static inline bool sight_view_has(const struct sight_view *view, const struct sight_wall *wall)
{
	return wall->run->removed_in > view->edition;
}

/* Whether no wall blocks the line. Never sliced: at worst it looks at each wall once. */
bool sight_view_clear(const struct sight_view *view, struct sight_point from, struct sight_point to,
		      int64_t *budget);

/* The blocking wall nearest to the line's start, or NULL. Ties go by name, and then by number. */
const struct sight_wall *sight_view_blocker(const struct sight_view *view, struct sight_point from,
					    struct sight_point to, int64_t *budget);

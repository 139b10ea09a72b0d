#include "sight/index/index.h"

#include <assert.h>
#include <errno.h>
#include <stdlib.h>

#define SMALL_TREE_WALLS 16 /* cheaper to rebuild than to search on its own */

static struct sight_view *view_create(uint64_t edition)
{
	struct sight_view *view = malloc(sizeof(*view));

	if (view)
		*view = (struct sight_view){.references = 1, .edition = edition};
	return view;
}

static struct sight_tree *tree_create(size_t capacity)
{
	struct sight_tree *tree = malloc(sizeof(*tree));
	struct sight_wall *walls = reallocarray(NULL, capacity + 1, sizeof(*walls));

	if (!tree || !walls) {
		free(tree);
		free(walls);
		return NULL;
	}
	*tree = (struct sight_tree){.references = 1, .walls = walls};
	return tree;
}

int sight_index_init(struct sight_index *index)
{
	*index = (struct sight_index){.view = view_create(0)};
	return index->view ? 0 : -ENOMEM;
}

static void release_all(struct sight_run_list *list)
{
	struct sight_run *next = NULL;

	for (struct sight_run *run = LIST_FIRST(list); run; run = next) {
		next = LIST_NEXT(run, waiting_link);
		sight_run_release(run);
	}
}

void sight_index_finish(struct sight_index *index)
{
	release_all(&index->waiting);
	release_all(&index->incoming);
	sight_tree_release(index->builder.tree);
	sight_view_release(index->draft);
	sight_view_release(index->view);
}

static void note_change(struct sight_index *index)
{
	index->edition_due = (index->draft ? index->draft : index->view)->edition + 1;
}

void sight_index_add(struct sight_index *index, struct sight_run *run)
{
	note_change(index);
	run->references++;
	run->waiting = true;
	LIST_INSERT_HEAD(&index->waiting, run, waiting_link);
	index->waiting_count += run->count;
}

void sight_index_remove(struct sight_index *index, struct sight_run *run)
{
	if (run->waiting) {
		LIST_REMOVE(run, waiting_link);
		index->waiting_count -= run->count;
		sight_run_release(run);
		return;
	}
	note_change(index);
	run->removed_in = index->edition_due;
	SLIST_INSERT_HEAD(&index->removed, run, removed_link);
}

/* Only between editions does every run know its tree. */
static void count_removals(struct sight_index *index)
{
	for (struct sight_run *run = SLIST_FIRST(&index->removed); run;
	     run = SLIST_NEXT(run, removed_link))
		run->tree->removed_count += run->count;
	SLIST_INIT(&index->removed);
}

/* Returns how many trees stay as they are, and adds the walls of the others to `wall_count`. */
static size_t choose_survivors(const struct sight_view *view, size_t *wall_count)
{
	size_t healthy = 0;
	size_t kept = view->tree_count;

	while (healthy < kept &&
	       view->trees[healthy]->removed_count * 2 < view->trees[healthy]->wall_count)
		healthy++;
	for (; kept > 0; kept--) {
		const struct sight_tree *tree = view->trees[kept - 1];
		if (kept <= healthy && tree->wall_count > SMALL_TREE_WALLS &&
		    tree->wall_count > 2 * *wall_count)
			break;
		*wall_count += tree->wall_count - tree->removed_count;
	}
	return kept;
}

static int begin_edition(struct sight_index *index)
{
	count_removals(index);

	size_t wall_count = index->waiting_count;
	size_t kept = choose_survivors(index->view, &wall_count);
	struct sight_view *draft = view_create(index->edition_due);
	struct sight_tree *tree = tree_create(wall_count);
	if (!draft || !tree) {
		sight_view_release(draft);
		sight_tree_release(tree);
		return -ENOMEM;
	}
	assert(kept < SIGHT_TREES_MAX);
	for (size_t i = 0; i < kept; i++) {
		draft->trees[draft->tree_count++] = index->view->trees[i];
		draft->trees[i]->references++;
	}
	while (!LIST_EMPTY(&index->waiting)) {
		struct sight_run *run = LIST_FIRST(&index->waiting);
		LIST_REMOVE(run, waiting_link);
		LIST_INSERT_HEAD(&index->incoming, run, waiting_link);
		run->waiting = false;
	}
	index->waiting_count = 0;
	index->draft = draft;
	index->source_tree = kept;
	index->source_wall = 0;
	index->builder = (struct sight_builder){.tree = tree};
	return 0;
}

static void take_wall(struct sight_tree *tree, struct sight_wall wall)
{
	wall.run->references++;
	wall.run->tree = tree;
	tree->walls[tree->wall_count++] = wall;
}

static void take_run(struct sight_tree *tree, struct sight_run *run)
{
	for (size_t i = 0; i < run->count; i++)
		take_wall(tree, (struct sight_wall){run->segments[i], run, run->first_number + i});
	if (!run->keeps_segments) {
		free(run->segments);
		run->segments = NULL;
	}
	LIST_REMOVE(run, waiting_link);
	run->references--; /* never the last: each of its walls holds one */
}

/* Copies into the new tree all that it is to hold. Returns whether that is done. */
static bool gather(struct sight_index *index, int64_t *budget)
{
	while (!LIST_EMPTY(&index->incoming) && *budget > 0) {
		struct sight_run *run = LIST_FIRST(&index->incoming);
		*budget -= 2 + 2 * (int64_t)run->count;
		take_run(index->builder.tree, run);
	}
	for (; index->source_tree<index->view->tree_count && * budget> 0; *budget -= 2) {
		const struct sight_tree *source = index->view->trees[index->source_tree];
		const struct sight_wall *wall = &source->walls[index->source_wall++];
		if (sight_view_has(index->draft, wall))
			take_wall(index->builder.tree, *wall);
		if (index->source_wall == source->wall_count) {
			index->source_tree++;
			index->source_wall = 0;
		}
	}
	return LIST_EMPTY(&index->incoming) && index->source_tree == index->view->tree_count;
}

static void publish(struct sight_index *index)
{
	struct sight_tree *tree = index->builder.tree;

	if (tree->wall_count > 0)
		index->draft->trees[index->draft->tree_count++] = tree;
	else
		sight_tree_release(tree);
	sight_view_release(index->view);
	index->view = index->draft;
	index->draft = NULL;
	index->builder.tree = NULL;
}

int sight_index_update(struct sight_index *index, int64_t *budget)
{
	while (!sight_index_is_current(index)) {
		int status = index->draft ? 0 : begin_edition(index);
		if (status == 0 && !gather(index, budget))
			status = 1;
		if (status == 0 && index->builder.tree->wall_count > 0)
			status = sight_builder_run(&index->builder, budget);
		if (status != 0)
			return status;
		publish(index);
	}
	return 0;
}

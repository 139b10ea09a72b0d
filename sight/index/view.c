#include "sight/index/view.h"

#include <stdlib.h>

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

#include "daemon/requests/cone-snapshot.h"

#include <string.h>

static bool take_view(struct cone_snapshot *snapshot)
{
	struct sight_view *view = snapshot->pose.walls->index.view;

	if (!snapshot->view && view->edition >= snapshot->edition)
		snapshot->view = sight_view_hold(view);
	return snapshot->view != NULL;
}

void cone_snapshot_init(struct cone_snapshot *snapshot, const struct cone *cone)
{
	*snapshot = (struct cone_snapshot){.pose = cone_pose(cone)};
	memcpy(snapshot->name, cone->object.name, sizeof(snapshot->name));
	snapshot->edition = wall_index_hold(snapshot->pose.walls)->index.edition_due;
	take_view(snapshot);
}

void cone_snapshot_finish(struct cone_snapshot *snapshot)
{
	sight_view_release(snapshot->view);
	wall_index_release(snapshot->pose.walls);
}

bool cone_snapshot_prepare(struct cone_snapshot *snapshot, int64_t *budget)
{
	if (!take_view(snapshot))
		wall_indexes_work(snapshot->pose.walls->indexes, budget);
	return take_view(snapshot);
}

/* A cone as it was when a question was asked, which stays so for as long as the answer takes. */
#pragma once

#include "daemon/scene/sight/cone.h"
#include "daemon/scene/sight/wall.h"

struct cone_snapshot {
	char name[LIMIT_NAME_BYTES + 1];
	struct cone_pose pose;
	uint64_t edition;        /* of the index: the first that has every wall declared by then */
	struct sight_view *view; /* once it is ready */
};

void cone_snapshot_init(struct cone_snapshot *snapshot, const struct cone *cone);
void cone_snapshot_finish(struct cone_snapshot *snapshot);

/* Helps the index along if need be, and returns whether the snapshot has its view. */
bool cone_snapshot_prepare(struct cone_snapshot *snapshot, int64_t *budget);

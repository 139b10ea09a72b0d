#include "daemon/scene/pointer/keepers.h"

#include <inttypes.h>
#include <stdio.h>

/* The state is a table with an object for each connection, which owns it. */
static const struct object_type type = {"keeper", sizeof(struct object), .limit = SIZE_MAX};

static struct object_table *keepers_of(const struct scene *scene)
{
	return scene_state(scene, &keeper_kind);
}

static void drop_owner(struct scene *scene, uint64_t owner)
{
	object_table_drop_owner(keepers_of(scene), owner);
}

void keepers_set(struct scene *scene, uint64_t owner, bool keeps)
{
	char name[LIMIT_NAME_BYTES + 1];

	drop_owner(scene, owner);
	if (!keeps)
		return;
	snprintf(name, sizeof(name), "%" PRIu64, owner);

	struct object *keeper = object_table_insert(keepers_of(scene), name, NULL);
	keeper->owner = scene_note_owner(scene, owner);
}

bool keepers_exist(const struct scene *scene)
{
	return keepers_of(scene)->count > 0;
}

const struct scene_kind keeper_kind = {
	.size = sizeof(struct object_table),
	.tables = {{.type = &type}},
	.drop_owner = drop_owner,
};

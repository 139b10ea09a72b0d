/* Named walls, as clients declare them, and the index of each space's walls. */
#pragma once

#include "daemon/scene/space.h"
#include "sight/index.h"

struct wall {
	struct object object;
	char space[LIMIT_NAME_BYTES + 1];
	size_t segment_count;
	struct wall_part *parts; /* one for each request, the newest first */
	bool held_back;          /* by `more`: it is in no index */
	struct sight *sight;
};

struct wall_request {
	const char *name;
	bool replace;
	const struct value *points;
	size_t point_count; /* two or more */
	const struct options *options;
	uint64_t owner; /* the connection, for `owned` and `more` */
};

int walls_put(struct scene *scene, const struct wall_request *request, struct problem *problem);
int walls_remove(struct scene *scene, const char *pattern, struct problem *problem);

struct object_table *walls_table(const struct scene *scene);

/* All the walls of one space. It lasts while a wall, a cone or a question holds it. */
struct realm {
	struct object object; /* named as the space is */
	struct sight *sight;
	size_t references;
	struct sight_index index;
	bool behind;
	TAILQ_ENTRY(realm) behind_link;
};

/* Returns its argument. */
struct realm *realm_hold(struct realm *realm);
void realm_release(struct realm *realm);

/* Goes on bringing the indexes up to date. */
void realms_work(struct sight *sight, int64_t *budget);

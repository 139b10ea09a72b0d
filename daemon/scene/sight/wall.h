/* Named walls, as clients declare them. */
#pragma once

#include "daemon/scene/sight/wall-index.h"
#include "daemon/scene/space.h"

struct wall {
	struct object object;
	char space[LIMIT_NAME_BYTES + 1];
	size_t segment_count;
	struct wall_part *parts; /* one for each request, the newest first */
	bool held_back;          /* by `more`: it is in no index */
	bool open;
	bool was_open; /* at the last commit */
	struct walls *walls;
};

struct walls {
	struct scene *scene;
	struct object_table table;
	size_t segment_count;
	struct object_table held; /* back, by `more` */
	size_t held_segment_count;
	size_t draw_client_part_count;
	bool may_be_owned;
	bool may_be_relative; /* to the size of a screen or a space */
	struct wall_indexes indexes;
};

extern const struct scene_kind wall_kind;

static inline struct walls *walls_of(const struct scene *scene)
{
	return scene_state(scene, &wall_kind);
}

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
int walls_set_open(struct scene *scene, const char *pattern, bool open, struct problem *problem);

/* Refuses a name or pattern with so many walls that changing them would hold up a coin. */
int walls_check_reach(struct scene *scene, const char *pattern, struct problem *problem);

/* Places each anew, after a change to the screen or to a space. */
void walls_resolve(struct scene *scene);

/* The spatial index of each space's walls, and the queue of those that have changes to take in. */
#pragma once

#include <sys/queue.h>

#include "daemon/scene/object-table.h"
#include "sight/index/index.h"

/* It lasts while a wall, a cone or a question holds it. */
struct wall_index {
	struct object object; /* named as the space is */
	struct wall_indexes *indexes;
	size_t references;
	struct sight_index index;
	bool behind;
	TAILQ_ENTRY(wall_index) behind_link;
};

struct wall_indexes {
	struct object_table table;
	TAILQ_HEAD(, wall_index) behind;

	/* Called when an index has a new view. It takes its own work out of the budget. */
	void (*changed)(void *data, const struct wall_index *walls, int64_t *budget);
	void *data;
};

void wall_indexes_init(struct wall_indexes *indexes);

/* Goes on bringing them up to date. */
void wall_indexes_work(struct wall_indexes *indexes, int64_t *budget);

/* Each holds the index that it returns. */
struct wall_index *wall_index_obtain(struct wall_indexes *indexes, const char *space);
struct wall_index *wall_index_hold(struct wall_index *walls);
void wall_index_release(struct wall_index *walls);

void wall_index_add(struct wall_index *walls, struct sight_run *run);
void wall_index_remove(struct wall_index *walls, struct sight_run *run);

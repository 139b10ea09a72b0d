#include "daemon/scene/sight/wall-index.h"

#include "daemon/memory.h"

static void finish(void *object)
{
	struct wall_index *walls = object;

	if (walls->behind)
		TAILQ_REMOVE(&walls->indexes->behind, walls, behind_link);
	sight_index_finish(&walls->index);
}

void wall_indexes_init(struct wall_indexes *indexes)
{
	static const struct object_type type = {"index", sizeof(struct wall_index), SIZE_MAX,
						.finish = finish};

	object_table_init(&indexes->table, &type, NULL);
	TAILQ_INIT(&indexes->behind);
}

struct wall_index *wall_index_hold(struct wall_index *walls)
{
	walls->references++;
	return walls;
}

struct wall_index *wall_index_obtain(struct wall_indexes *indexes, const char *space)
{
	struct wall_index *walls = object_table_find(&indexes->table, space);

	if (!walls) {
		walls = memory_check(object_table_insert(&indexes->table, space, NULL));
		walls->indexes = indexes;
		if (sight_index_init(&walls->index) < 0)
			memory_check(NULL);
	}
	return wall_index_hold(walls);
}

void wall_index_release(struct wall_index *walls)
{
	if (--walls->references == 0)
		object_table_remove(&walls->indexes->table, walls);
}

static void fall_behind(struct wall_index *walls)
{
	if (!walls->behind)
		TAILQ_INSERT_TAIL(&walls->indexes->behind, walls, behind_link);
	walls->behind = true;
}

void wall_index_add(struct wall_index *walls, struct sight_run *run)
{
	sight_index_add(&walls->index, run);
	fall_behind(walls);
}

void wall_index_remove(struct wall_index *walls, struct sight_run *run)
{
	sight_index_remove(&walls->index, run);
	fall_behind(walls);
}

/* One that is not done goes to the back, so a huge map does not hold up another space. */
void wall_indexes_work(struct wall_indexes *indexes, int64_t *budget)
{
	while (!TAILQ_EMPTY(&indexes->behind) && *budget > 0) {
		struct wall_index *walls = TAILQ_FIRST(&indexes->behind);
		uint64_t edition = walls->index.view->edition;
		int status = sight_index_update(&walls->index, budget);

		if (status < 0)
			memory_check(NULL);
		TAILQ_REMOVE(&indexes->behind, walls, behind_link);
		walls->behind = false;
		if (status > 0)
			fall_behind(walls);
		if (walls->index.view->edition != edition)
			indexes->changed(indexes->data, walls, budget);
	}
}

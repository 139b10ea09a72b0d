/* What wall.c and wall-put.c share. Each change here is in the undo log. */
#pragma once

#include "daemon/scene/sight-private.h"

struct wall_outline {
	enum sight_joining joining;
	double width; /* what percentages are of */
	double height;
	size_t count;
	struct point *points; /* kept only with a percentage among them, to be placed anew */
};

/* What one request gave. */
struct wall_part {
	struct wall_part *older;
	size_t first_number;
	struct sight_run *run;
	struct realm *realm; /* from the commit on */
	struct wall_outline outline;
};

struct wall_part *wall_part_create(const struct wall *wall, const struct wall_request *request,
				   enum sight_joining joining);
struct wall_part *wall_part_copy(const struct wall *wall, const struct wall_part *original);

/* Call object_table_edit() first. */
void wall_append(struct wall *wall, struct wall_part *part, size_t first_number);

void wall_discount(const struct wall *wall);
void wall_remove(struct wall *wall);
void wall_finish(void *object);

/* The count of segments that this wall's go towards. */
size_t *wall_tally(const struct wall *wall);

void walls_drop_held(struct sight *sight, uint64_t client);

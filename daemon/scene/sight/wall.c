#include <stdlib.h>

#include "common/text.h"
#include "daemon/memory.h"
#include "daemon/scene/wall-private.h"

static void part_destroy(struct wall_part *part)
{
	if (part->realm) {
		realm_remove(part->realm, part->run);
		realm_release(part->realm);
	}
	sight_run_release(part->run);
	free(part->outline.points);
	free(part);
}

void wall_finish(void *object)
{
	struct wall *wall = object;

	while (wall->parts) {
		struct wall_part *part = wall->parts;
		wall->parts = part->older;
		part_destroy(part);
	}
}

const struct object_type wall_kind = {"wall", sizeof(struct wall), LIMIT_WALLS, wall_finish};

struct object_table *walls_table(const struct scene *scene)
{
	return &scene->sight->walls;
}

static struct sight_point outline_point(const void *data, size_t index)
{
	const struct wall_outline *outline = data;

	return (struct sight_point){length_resolve(outline->points[index].x, outline->width),
				    length_resolve(outline->points[index].y, outline->height)};
}

static struct sight_run *make_run(const struct wall *wall, struct wall_outline *outline)
{
	struct space_transform space = spaces_transform(wall->sight->scene, wall->space);

	outline->width = space.width;
	outline->height = space.height;
	return memory_check(sight_run_create(wall->object.name, 0, outline, outline_point,
					     outline->count, outline->joining));
}

void wall_resolve(struct wall *wall)
{
	for (struct wall_part *part = wall->parts; part; part = part->older) {
		if (!part->outline.points)
			continue;

		struct sight_run *old = part->run;
		part->run = make_run(wall, &part->outline);
		part->run->first_number = old->first_number;
		realm_add(part->realm, part->run);
		realm_remove(part->realm, old);
		sight_run_release(old);
	}
}

struct wall_part *wall_part_create(const struct wall *wall, const struct wall_request *request,
				   enum sight_joining joining)
{
	struct wall_part *part = memory_new(sizeof(*part));
	struct point *points = memory_resize(NULL, request->point_count, sizeof(*points));
	bool relative = false;

	for (size_t i = 0; i < request->point_count; i++) {
		points[i] = request->points[i].point;
		relative |= points[i].x.percent || points[i].y.percent;
	}
	part->outline = (struct wall_outline){
		.joining = joining, .count = request->point_count, .points = points};
	part->run = make_run(wall, &part->outline);
	if (!relative) {
		free(points);
		part->outline.points = NULL;
	}
	return part;
}

/* A run that no index has taken yet can be shared, unless it must be placed anew. */
struct wall_part *wall_part_copy(const struct wall *wall, const struct wall_part *original)
{
	struct wall_part *part = memory_copy(original, sizeof(*original));
	struct wall_outline *outline = &part->outline;

	if (outline->points) {
		outline->points =
			memory_copy(outline->points, outline->count * sizeof(struct point));
		part->run = make_run(wall, outline);
	} else {
		part->run->references++;
	}
	return part;
}

static void undo_part(void *target, void *saved)
{
	struct wall *wall = target;
	struct wall_part *part = saved;

	wall->parts = part->older;
	part_destroy(part);
}

static void keep_part(void *target, void *saved)
{
	const struct wall *wall = target;
	struct wall_part *part = saved;

	if (wall->held_back)
		return;
	part->run->first_number = part->first_number;
	part->realm = realm_obtain(wall->sight, wall->space);
	realm_add(part->realm, part->run);
}

size_t *wall_tally(const struct wall *wall)
{
	return wall->held_back ? &wall->sight->held_segment_count : &wall->sight->segment_count;
}

static void set_tally(const struct wall *wall, size_t count)
{
	undo_log_save(&wall->sight->scene->undo_log, wall_tally(wall), sizeof(size_t));
	*wall_tally(wall) = count;
}

void wall_append(struct wall *wall, struct wall_part *part, size_t first_number)
{
	static const struct undo_action action = {undo_part, keep_part};

	part->older = wall->parts;
	part->first_number = first_number;
	wall->parts = part;
	wall->segment_count += part->run->count;
	set_tally(wall, *wall_tally(wall) + part->run->count);
	undo_log_record(&wall->sight->scene->undo_log, &action, wall, part);
}

void wall_discount(const struct wall *wall)
{
	set_tally(wall, *wall_tally(wall) - wall->segment_count);
}

void wall_remove(struct wall *wall)
{
	wall_discount(wall);
	object_table_remove(&wall->sight->walls, wall);
}

static int remove_visited(void *wall, void *data)
{
	wall_remove(wall);
	return 0;
}

/* The order decides which space's events come first. */
int walls_remove(struct scene *scene, const char *pattern, struct problem *problem)
{
	if (!text_is_pattern(pattern))
		return object_table_each(&scene->sight->walls, pattern, remove_visited, NULL,
					 problem);
	object_table_each_backwards(&scene->sight->walls, pattern, remove_visited, NULL);
	return 0;
}

void walls_drop_owner(struct sight *sight, uint64_t owner)
{
	if (sight->walls_may_be_owned)
		object_table_each_owned(&sight->walls, owner, remove_visited, NULL);
	walls_drop_held(sight, owner);
}

#include <stdlib.h>
#include <string.h>

#include "daemon/memory.h"
#include "daemon/scene/sight-private.h"
#include "protocol/text.h"

/* Points with a percentage among them are kept, to be placed again when their space changes. */
struct wall_outline {
	enum sight_joining joining;
	double width;
	double height;
	size_t count;
	struct point *points;
};

struct wall_part {
	struct wall_part *older;
	struct sight_run *run;
	struct realm *realm; /* from the commit on */
	struct wall_outline outline;
};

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

static void finish(void *object)
{
	struct wall *wall = object;

	while (wall->parts) {
		struct wall_part *part = wall->parts;
		wall->parts = part->older;
		part_destroy(part);
	}
}

const struct roster_kind wall_kind = {"wall", sizeof(struct wall), LIMIT_WALLS, finish};

const struct roster *walls_roster(const struct scene *scene)
{
	return &scene->sight->walls;
}

static struct sight_point outline_point(const void *data, size_t index)
{
	const struct wall_outline *outline = data;

	return (struct sight_point){length_resolve(outline->points[index].x, outline->width),
				    length_resolve(outline->points[index].y, outline->height)};
}

static struct sight_run *make_run(const struct wall *wall, size_t first_number,
				  struct wall_outline *outline)
{
	struct space_transform space = spaces_transform(wall->sight->scene, wall->space);

	outline->width = space.width;
	outline->height = space.height;
	return memory_check(sight_run_create(wall->object.name, first_number, outline,
					     outline_point, outline->count, outline->joining));
}

void wall_resolve(struct wall *wall)
{
	for (struct wall_part *part = wall->parts; part; part = part->older) {
		if (!part->outline.points)
			continue;

		struct sight_run *old = part->run;
		part->run = make_run(wall, old->first_number, &part->outline);
		realm_add(part->realm, part->run);
		realm_remove(part->realm, old);
		sight_run_release(old);
	}
}

static struct wall_part *part_create(const struct wall *wall, const struct wall_request *request,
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
	part->run = make_run(wall, wall->segment_count, &part->outline);
	if (!relative) {
		free(points);
		part->outline.points = NULL;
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

	part->realm = realm_obtain(wall->sight, wall->space);
	realm_add(part->realm, part->run);
}

static void set_segment_count(struct sight *sight, size_t count)
{
	journal_save(&sight->scene->journal, &sight->segment_count, sizeof(sight->segment_count));
	sight->segment_count = count;
}

static void append_part(struct wall *wall, struct wall_part *part)
{
	static const struct journal_action action = {undo_part, keep_part};
	struct sight *sight = wall->sight;

	part->older = wall->parts;
	wall->parts = part;
	wall->segment_count += part->run->count;
	set_segment_count(sight, sight->segment_count + part->run->count);
	journal_record(&sight->scene->journal, &action, wall, part);
}

static void remove_wall(struct wall *wall)
{
	struct sight *sight = wall->sight;

	set_segment_count(sight, sight->segment_count - wall->segment_count);
	roster_remove(&sight->walls, wall);
}

static int choose_joining(const struct wall_request *request, enum sight_joining *joining,
			  struct problem *problem)
{
	bool closed = options_flag(request->options, WALL_OPTION_CLOSED);
	bool pairs = options_flag(request->options, WALL_OPTION_SEGMENTS);

	*joining = closed ? SIGHT_JOIN_CLOSED : SIGHT_JOIN_OPEN;
	if (!pairs)
		return 0;
	*joining = SIGHT_JOIN_PAIRS;
	if (closed)
		return problem_set(problem, -EINVAL, "'closed' and 'segments' exclude each other");
	if (request->point_count % 2)
		return problem_set(problem, -EINVAL, "'segments' takes pairs of points, not %zu",
				   request->point_count);
	return 0;
}

/* The wall to append to. A replacement inherits the space and the owner. */
static struct wall *open_wall(struct sight *sight, const struct wall_request *request,
			      struct problem *problem)
{
	struct wall *old = roster_find(&sight->walls, request->name);
	struct wall heritage = {0};

	if (old && !request->replace)
		return old;
	if (old) {
		heritage = *old;
		remove_wall(old);
	}

	struct wall *wall = roster_insert(&sight->walls, request->name, problem);
	if (wall) {
		wall->sight = sight;
		wall->object.owner = heritage.object.owner;
		memcpy(wall->space, heritage.space, sizeof(wall->space));
	}
	return wall;
}

int walls_put(struct scene *scene, const struct wall_request *request, struct problem *problem)
{
	struct sight *sight = scene->sight;
	const struct value *space = options_get(request->options, WALL_OPTION_SPACE);
	enum sight_joining joining = SIGHT_JOIN_OPEN;
	int error = choose_joining(request, &joining, problem);
	if (error)
		return error;

	struct wall *wall = open_wall(sight, request, problem);
	if (!wall)
		return -E2BIG;
	if (wall->parts && space && strcmp(space->text, wall->space) != 0)
		return problem_set(problem, -EINVAL,
				   "the wall '%s' is in another space: only `wall set` moves it",
				   request->name);
	if (sight->segment_count + sight_segment_count(request->point_count, joining) > LIMIT_WALLS)
		return problem_set(problem, -E2BIG,
				   "there is no room for '%s': the limit is %d wall segments",
				   request->name, LIMIT_WALLS);

	roster_edit(&sight->walls, wall);
	error = sight_set_belonging(scene, &wall->object, wall->space, space,
				    options_get(request->options, WALL_OPTION_OWNED),
				    request->owner, problem);
	if (error)
		return error;
	sight->walls_may_be_owned |= wall->object.owner != 0;
	append_part(wall, part_create(wall, request, joining));
	return 0;
}

/* Here and below, going backwards spares the roster from moving up all that follows, each time. */
int walls_remove(struct scene *scene, const char *pattern, struct problem *problem)
{
	struct roster *walls = &scene->sight->walls;

	if (!text_is_pattern(pattern)) {
		struct wall *wall = roster_require(walls, pattern, problem);
		if (wall)
			remove_wall(wall);
		return wall ? 0 : -ENOENT;
	}
	for (size_t i = walls->count; i-- > 0;)
		if (text_match(pattern, walls->objects[i]->name))
			remove_wall(roster_at(walls, i));
	return 0;
}

void walls_drop_owner(struct sight *sight, uint64_t owner)
{
	for (size_t i = sight->walls_may_be_owned ? sight->walls.count : 0; i-- > 0;)
		if (sight->walls.objects[i]->owner == owner)
			remove_wall(roster_at(&sight->walls, i));
}

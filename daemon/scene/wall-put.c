/*
 * `wall set` and `wall add`. With `more`, walls are held back for their connection, and go in along
 * with its next `wall add` of that name that lacks it. So a map of any size arrives line by line,
 * holding nobody up, and still appears all at once or not at all.
 */
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "daemon/scene/wall-private.h"

/* Named for its connection. */
struct held_wall {
	struct object object;
	struct wall wall;
	bool replaces;
};

static void finish_held(void *object)
{
	struct held_wall *held = object;

	wall_finish(&held->wall);
}

const struct object_type held_wall_kind = {"unfinished wall", sizeof(struct held_wall), SIZE_MAX,
					   finish_held};

struct held_key {
	char text[24];
};

static struct held_key key_of(uint64_t client)
{
	struct held_key key;

	snprintf(key.text, sizeof(key.text), "%" PRIu64, client);
	return key;
}

static struct held_wall *find_held(struct sight *sight, uint64_t client)
{
	return sight->held_walls.count ? object_table_find(&sight->held_walls, key_of(client).text)
				       : NULL;
}

void walls_drop_held(struct sight *sight, uint64_t client)
{
	struct held_wall *held = find_held(sight, client);

	if (!held)
		return;
	wall_discount(&held->wall);
	object_table_remove(&sight->held_walls, held);
}

static int choose_joining(const struct wall_request *request, enum sight_joining *joining,
			  struct problem *problem)
{
	bool closed = options_flag(request->options, WALL_OPTION_CLOSED);

	*joining = closed ? SIGHT_JOIN_CLOSED : SIGHT_JOIN_OPEN;
	if (!options_flag(request->options, WALL_OPTION_SEGMENTS))
		return 0;
	*joining = SIGHT_JOIN_PAIRS;
	if (closed)
		return problem_set(problem, -EINVAL, "'closed' and 'segments' exclude each other");
	if (request->point_count % 2)
		return problem_set(problem, -EINVAL, "'segments' takes pairs of points, not %zu",
				   request->point_count);
	return 0;
}

static int check_room(const struct wall *wall, size_t count, struct problem *problem)
{
	if (*wall_tally(wall) + count <= LIMIT_WALLS)
		return 0;
	return problem_set(problem, -E2BIG,
			   "there is no room for '%s': the limit is %d wall segments",
			   wall->object.name, LIMIT_WALLS);
}

static int check_space(const struct wall *wall, const char *space, struct problem *problem)
{
	if (!wall->parts || strcmp(space, wall->space) == 0)
		return 0;
	return problem_set(problem, -EINVAL,
			   "the wall '%s' is in another space: only 'wall set' moves it",
			   wall->object.name);
}

static int append_request(struct wall *wall, const struct wall_request *request,
			  struct problem *problem)
{
	const struct value *space = options_get(request->options, WALL_OPTION_SPACE);
	enum sight_joining joining = SIGHT_JOIN_OPEN;
	int error = choose_joining(request, &joining, problem);

	if (!error && space)
		error = check_space(wall, space->text, problem);
	if (!error)
		error = check_room(wall, sight_segment_count(request->point_count, joining),
				   problem);
	if (!error)
		error = sight_set_belonging(wall->sight->scene, &wall->object, wall->space, space,
					    options_get(request->options, WALL_OPTION_OWNED),
					    request->owner, problem);
	if (error)
		return error;
	wall->sight->walls_may_be_owned |= wall->object.owner != 0;
	wall_append(wall, wall_part_create(wall, request, joining), wall->segment_count);
	return 0;
}

/* A name keeps its space and its owner, unless it is given others. */
static void inherit(struct wall *wall, const struct wall *from)
{
	wall->object.owner = from->object.owner;
	memcpy(wall->space, from->space, sizeof(wall->space));
}

/* The wall to append to, ready for editing. */
static struct wall *open_wall(struct sight *sight, const char *name, bool replace,
			      struct problem *problem)
{
	struct wall *wall = object_table_find(&sight->walls, name);

	if (!wall || replace) {
		struct wall old = wall ? *wall : (struct wall){0};
		if (wall)
			wall_remove(wall);
		wall = object_table_insert(&sight->walls, name, problem);
		if (!wall)
			return NULL;
		wall->sight = sight;
		inherit(wall, &old);
	}
	object_table_edit(&sight->walls, wall);
	return wall;
}

static struct held_wall *start_holding(struct sight *sight, const struct wall_request *request)
{
	const struct wall *present = object_table_find(&sight->walls, request->name);
	struct held_wall *held =
		object_table_insert(&sight->held_walls, key_of(request->owner).text, NULL);

	scene_note_owner(sight->scene, request->owner);
	held->replaces = request->replace;
	held->wall = (struct wall){.sight = sight, .held_back = true};
	snprintf(held->wall.object.name, sizeof(held->wall.object.name), "%s", request->name);
	if (present)
		inherit(&held->wall, present);
	return held;
}

static int release_held(struct sight *sight, const struct held_wall *held, struct problem *problem)
{
	struct wall *wall = open_wall(sight, held->wall.object.name, held->replaces, problem);
	if (!wall)
		return -E2BIG;

	int error = check_space(wall, held->wall.space, problem);
	if (!error)
		error = check_room(wall, held->wall.segment_count, problem);
	if (error)
		return error;

	size_t base = wall->segment_count;
	inherit(wall, &held->wall);
	for (const struct wall_part *part = held->wall.parts; part; part = part->older)
		wall_append(wall, wall_part_copy(wall, part), base + part->first_number);
	return 0;
}

int walls_put(struct scene *scene, const struct wall_request *request, struct problem *problem)
{
	struct sight *sight = scene->sight;
	struct held_wall *held = find_held(sight, request->owner);
	bool more = options_flag(request->options, WALL_OPTION_MORE);
	bool same_name = held && strcmp(held->wall.object.name, request->name) == 0;

	if (held && request->replace && (more || same_name)) {
		walls_drop_held(sight, request->owner);
		held = NULL;
	}
	if (held && more && !same_name)
		return problem_set(problem, -EINVAL, "the wall '%s' still waits for its last line",
				   held->wall.object.name);
	if (more && !held)
		held = start_holding(sight, request);
	if (!more && !(held && same_name)) {
		struct wall *wall = open_wall(sight, request->name, request->replace, problem);
		return wall ? append_request(wall, request, problem) : -E2BIG;
	}

	object_table_edit(&sight->held_walls, held);
	int error = append_request(&held->wall, request, problem);
	if (error || more)
		return error;
	error = release_held(sight, held, problem);
	if (!error)
		walls_drop_held(sight, request->owner);
	return error;
}

/*
 * A wall is a list of parts, one for each request, which enter their space's index at the commit.
 *
 * With `more`, parts are held back for their connection, and go in along with its next `wall add`
 * of that name that lacks it. So a map of any size arrives line by line, holding nobody up, and
 * still appears all at once or not at all. `part` numbers such lines, so that a client need not
 * wait for each reply: once one has been refused, so are the rest.
 */
#include "daemon/scene/sight/wall.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "common/text.h"
#include "daemon/memory.h"

/* What a segment takes in its index, and as much again while a new edition of that is built. */
#define SEGMENT_BYTES ((size_t)80)

/* Removing walls, or placing them anew, is not sliced, and takes a microsecond for each part. */
#define DRAW_CLIENT_PARTS_MAX 16384
#define DRAW_CLIENT_REACH_PARTS (2 * DRAW_CLIENT_PARTS_MAX)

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
	size_t *draw_client_tally; /* that counts it, if a draw client made it */
	size_t first_number;
	struct sight_run *run;
	struct wall_index *index; /* from the commit on */
	bool blocks;              /* its run is in that index */
	struct wall_outline outline;
};

static size_t part_bytes(const struct wall_part *part)
{
	return sizeof(*part) + sizeof(*part->run) + LIMIT_NAME_BYTES +
	       part->run->count * (SEGMENT_BYTES + sizeof(struct sight_segment)) +
	       (part->outline.points ? part->outline.count * sizeof(struct point) : 0);
}

static void part_destroy(struct wall_part *part)
{
	memory_refund(part_bytes(part));
	if (part->draw_client_tally)
		--*part->draw_client_tally;
	if (part->blocks)
		wall_index_remove(part->index, part->run);
	if (part->index)
		wall_index_release(part->index);
	sight_run_release(part->run);
	free(part->outline.points);
	free(part);
}

static void wall_finish(void *object)
{
	struct wall *wall = object;

	while (wall->parts) {
		struct wall_part *part = wall->parts;
		wall->parts = part->older;
		part_destroy(part);
	}
}

static struct sight_point outline_point(const void *data, size_t index)
{
	const struct wall_outline *outline = data;

	return (struct sight_point){length_resolve(outline->points[index].x, outline->width),
				    length_resolve(outline->points[index].y, outline->height)};
}

static struct sight_run *make_run(const struct wall *wall, struct wall_outline *outline)
{
	struct space_transform space = spaces_transform(wall->walls->scene, wall->space);

	outline->width = space.width;
	outline->height = space.height;
	return memory_check(sight_run_create(wall->object.name, 0, outline, outline_point,
					     outline->count, outline->joining));
}

/* An index takes a run only once, so an open wall is left with a copy for when it closes. */
static void part_set_blocking(struct wall_part *part, bool blocks)
{
	struct sight_run *run = part->run;

	if (blocks == part->blocks)
		return;
	part->blocks = blocks;
	if (blocks) {
		run->first_number = part->first_number;
		run->keeps_segments = true;
		wall_index_add(part->index, run);
		return;
	}
	part->run = memory_check(sight_run_copy(run));
	wall_index_remove(part->index, run);
	sight_run_release(run);
}

static void wall_resolve(struct wall *wall)
{
	for (struct wall_part *part = wall->parts; part; part = part->older) {
		if (!part->outline.points)
			continue;

		struct space_transform space = spaces_transform(wall->walls->scene, wall->space);
		if (space.width == part->outline.width && space.height == part->outline.height)
			continue;

		part_set_blocking(part, false);
		sight_run_release(part->run);
		part->run = make_run(wall, &part->outline);
		part_set_blocking(part, !wall->open);
	}
}

void walls_resolve(struct scene *scene)
{
	if (!walls_of(scene)->may_be_relative)
		return;
	FOR_EACH_OBJECT(struct wall, wall, &walls_of(scene)->table)
		wall_resolve(wall);
}

static struct wall_part *wall_part_create(const struct wall *wall,
					  const struct wall_request *request,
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
	wall->walls->may_be_relative |= relative;
	if (!relative) {
		free(points);
		part->outline.points = NULL;
	}
	return part;
}

/* A run that no index has taken yet can be shared, unless it must be placed anew. */
static struct wall_part *wall_part_copy(const struct wall *wall, const struct wall_part *original)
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
	part->index = wall_index_obtain(&wall->walls->indexes, wall->space);
	part_set_blocking(part, !wall->open);
}

/* The count of segments that this wall's go towards. */
static size_t *wall_tally(const struct wall *wall)
{
	return wall->held_back ? &wall->walls->held_segment_count : &wall->walls->segment_count;
}

static void set_tally(const struct wall *wall, size_t count)
{
	undo_log_save(&wall->walls->scene->undo_log, wall_tally(wall), sizeof(size_t));
	*wall_tally(wall) = count;
}

/* Call object_table_edit() first. */
static void wall_append(struct wall *wall, struct wall_part *part, size_t first_number)
{
	static const struct undo_action action = {undo_part, keep_part};

	part->draw_client_tally = wall->walls->scene->undo_log.by_draw_client
					  ? &wall->walls->draw_client_part_count
					  : NULL;
	if (part->draw_client_tally)
		++*part->draw_client_tally;
	part->older = wall->parts;
	part->first_number = first_number;
	wall->parts = part;
	wall->segment_count += part->run->count;
	memory_charge(part_bytes(part));
	set_tally(wall, *wall_tally(wall) + part->run->count);
	undo_log_record(&wall->walls->scene->undo_log, &action, wall, part);
}

static void wall_discount(const struct wall *wall)
{
	set_tally(wall, *wall_tally(wall) - wall->segment_count);
}

static void wall_remove(struct wall *wall)
{
	wall_discount(wall);
	object_table_remove(&wall->walls->table, wall);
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
		return object_table_each(&walls_of(scene)->table, pattern, remove_visited, NULL,
					 problem);
	object_table_each_backwards(&walls_of(scene)->table, pattern, remove_visited, NULL);
	return 0;
}

static int count_parts(void *object, void *data)
{
	const struct wall *wall = object;
	size_t *count = data;

	for (const struct wall_part *part = wall->parts; part; part = part->older)
		if (++*count > DRAW_CLIENT_REACH_PARTS)
			return -E2BIG;
	return 0;
}

/* Each name that begins as the pattern does has to be tried, so it counts even if it fails. */
int walls_check_reach(struct scene *scene, const char *pattern, struct problem *problem)
{
	const char *tried = strndupa(pattern, strcspn(pattern, "*") + 1);

	if (object_table_each(&walls_of(scene)->table, tried, count_parts, &(size_t){0}, NULL) !=
	    -E2BIG)
		return 0;
	return problem_set(problem, -E2BIG,
			   "'%s' has the walls of more than %d requests, which is too many for the "
			   "draw socket to change at once; give more of the name",
			   tried, DRAW_CLIENT_REACH_PARTS);
}

/* The parts that have no index yet come later in the same commit. */
static void keep_open(void *target, void *unused)
{
	struct wall *wall = target;

	if (wall->was_open == wall->open)
		return;
	wall->was_open = wall->open;
	for (struct wall_part *part = wall->parts; part; part = part->older)
		if (part->index)
			part_set_blocking(part, !wall->open);
}

static int set_open(void *object, void *open)
{
	static const struct undo_action action = {NULL, keep_open};
	struct wall *wall = object;

	if (wall->open == *(bool *)open)
		return 0;
	object_table_edit(&wall->walls->table, wall);
	wall->open = *(bool *)open;
	undo_log_record(&wall->walls->scene->undo_log, &action, wall, NULL);
	return 0;
}

int walls_set_open(struct scene *scene, const char *pattern, bool open, struct problem *problem)
{
	return object_table_each(&walls_of(scene)->table, pattern, set_open, &open, problem);
}

/* Named for its connection. */
struct held_wall {
	struct object object;
	struct wall wall;
	bool replaces;
	double next_part; /* the only one that may follow; or 0 */
};

static void finish_held(void *object)
{
	struct held_wall *held = object;

	wall_finish(&held->wall);
}

struct held_key {
	char text[24];
};

static struct held_key key_of(uint64_t client)
{
	struct held_key key;

	snprintf(key.text, sizeof(key.text), "%" PRIu64, client);
	return key;
}

static struct held_wall *find_held(struct walls *walls, uint64_t client)
{
	return walls->held.count ? object_table_find(&walls->held, key_of(client).text) : NULL;
}

static void walls_drop_held(struct walls *walls, uint64_t client)
{
	struct held_wall *held = find_held(walls, client);

	if (!held)
		return;
	wall_discount(&held->wall);
	object_table_remove(&walls->held, held);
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
	const struct walls *walls = wall->walls;
	bool is_draw_client = walls->scene->undo_log.by_draw_client;
	size_t rebuilt = walls->segment_count + walls->held_segment_count + 2 * count;

	if (*wall_tally(wall) + count > LIMIT_WALLS)
		return problem_raise(problem, ERROR_NO_ROOM, "wall",
				     "there is no room for '%s': the limit is %d wall segments",
				     wall->object.name, LIMIT_WALLS);
	if (is_draw_client && walls->draw_client_part_count >= DRAW_CLIENT_PARTS_MAX)
		return problem_raise(problem, ERROR_NO_ROOM, "wall",
				     "there is no room for '%s': the draw socket's share is the "
				     "walls of %d requests",
				     wall->object.name, DRAW_CLIENT_PARTS_MAX);
	if (!memory_fits(memory_use_by(MEMORY_OBJECTS, is_draw_client),
			 count * (SEGMENT_BYTES + sizeof(struct sight_segment))))
		return memory_refuse(problem);
	return memory_require(memory_use_by(MEMORY_CHANGE, is_draw_client), rebuilt * SEGMENT_BYTES,
			      problem);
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
		error = spaces_choose(wall->walls->scene, space, wall->space, problem);
	if (error)
		return error;
	scene_set_owner(wall->walls->scene, &wall->object,
			options_get(request->options, WALL_OPTION_OWNED), request->owner);
	wall->walls->may_be_owned |= wall->object.owner != 0;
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
static struct wall *edit_wall(struct walls *walls, const char *name, bool replace,
			      struct problem *problem)
{
	struct wall *wall = object_table_find(&walls->table, name);

	if (!wall || replace) {
		struct wall old = wall ? *wall : (struct wall){0};
		if (wall)
			wall_remove(wall);
		wall = object_table_insert(&walls->table, name, problem);
		if (!wall)
			return NULL;
		wall->walls = walls;
		inherit(wall, &old);
	}
	object_table_edit(&walls->table, wall);
	return wall;
}

static struct held_wall *start_holding(struct walls *walls, const struct wall_request *request)
{
	const struct wall *present = object_table_find(&walls->table, request->name);
	struct held_wall *held =
		object_table_insert(&walls->held, key_of(request->owner).text, NULL);

	scene_note_owner(walls->scene, request->owner);
	held->replaces = request->replace;
	held->wall = (struct wall){.walls = walls, .held_back = true};
	snprintf(held->wall.object.name, sizeof(held->wall.object.name), "%s", request->name);
	if (present)
		inherit(&held->wall, present);
	return held;
}

static int release_held(struct walls *walls, const struct held_wall *held, struct problem *problem)
{
	struct wall *wall = edit_wall(walls, held->wall.object.name, held->replaces, problem);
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

/* Refuses a part that is out of turn. Any other line drops what is left of a series that failed. */
static int check_part(struct walls *walls, const struct wall_request *request, struct span part,
		      struct problem *problem)
{
	const struct held_wall *held = find_held(walls, request->owner);
	double next_part = held ? held->next_part : 0;

	if (part.from < 1 || part.from > part.to)
		return problem_set(problem, -EINVAL, "part=K:N needs a K from 1 to N");
	if (part.from == 1 && next_part != 0)
		walls_drop_held(walls, request->owner);
	if (part.from == 1 || (held && part.from == next_part && !request->replace &&
			       strcmp(held->wall.object.name, request->name) == 0))
		return 0;
	return problem_set(problem, -EINVAL, "the wall '%s' lacks the part before this one",
			   request->name);
}

int walls_put(struct scene *scene, const struct wall_request *request, struct problem *problem)
{
	struct walls *walls = walls_of(scene);
	const struct value *numbered = options_get(request->options, WALL_OPTION_PART);
	struct span part = numbered ? numbered->span : (struct span){1, 1};

	if (check_part(walls, request, part, problem))
		return -EINVAL;

	struct held_wall *held = find_held(walls, request->owner);
	bool more = part.from < part.to || options_flag(request->options, WALL_OPTION_MORE);
	bool same_name = held && strcmp(held->wall.object.name, request->name) == 0;

	if (held && request->replace && (more || same_name)) {
		walls_drop_held(walls, request->owner);
		held = NULL;
	}
	if (held && more && !same_name)
		return problem_set(problem, -EINVAL, "the wall '%s' still waits for its last line",
				   held->wall.object.name);
	if (more && !held)
		held = start_holding(walls, request);
	if (!more && !(held && same_name)) {
		struct wall *wall = edit_wall(walls, request->name, request->replace, problem);
		return wall ? append_request(wall, request, problem) : -E2BIG;
	}

	object_table_edit(&walls->held, held);
	held->next_part = part.from < part.to ? part.from + 1 : 0;
	int error = append_request(&held->wall, request, problem);
	if (error || more)
		return error;
	error = release_held(walls, held, problem);
	if (!error)
		walls_drop_held(walls, request->owner);
	return error;
}

static const struct object_type wall_type = {"wall", sizeof(struct wall), LIMIT_WALLS,
					     .finish = wall_finish};
static const struct object_type held_type = {"unfinished wall", sizeof(struct held_wall), SIZE_MAX,
					     .finish = finish_held};

static void init(struct scene *scene)
{
	walls_of(scene)->scene = scene;
	wall_indexes_init(&walls_of(scene)->indexes);
}

static void finish(struct scene *scene)
{
	object_table_finish(&walls_of(scene)->indexes.table);
}

static void clear(struct scene *scene, const char *pattern)
{
	walls_remove(scene, pattern, NULL);
}

static void drop_owner(struct scene *scene, uint64_t owner)
{
	struct walls *walls = walls_of(scene);

	if (walls->may_be_owned)
		object_table_each_owned(&walls->table, owner, remove_visited, NULL);
	walls_drop_held(walls, owner);
}

const struct scene_kind wall_kind = {
	.size = sizeof(struct walls),
	.tables = {{offsetof(struct walls, table), .type = &wall_type},
		   {offsetof(struct walls, held), .type = &held_type}},
	.init = init,
	.finish = finish,
	.clear = clear,
	.drop_owner = drop_owner,
};

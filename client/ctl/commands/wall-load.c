/* `wall load`. The map goes in small requests that the daemon holds back until the last. */
#include <stdio.h>

#include "client/ctl/command.h"
#include "client/ctl/file.h"
#include "client/ctl/walls/map-file.h"
#include "client/ctl/walls/wall-file.h"

#define FILE_BYTES_MAX ((size_t)256 << 20)
#define POINTS_AT_ONCE 1024

static int read_walls(const struct arguments *arguments, struct wall_file *walls)
{
	const char *path = arguments->operands[1];
	struct buffer contents = {0};
	struct problem problem;
	int status = map_file_is_meant(path, arguments)
			     ? map_file_read(path, arguments, &contents)
			     : file_read_text(path, FILE_BYTES_MAX, &contents);

	if (status == STATUS_DONE &&
	    wall_file_parse(contents.data, contents.length, arguments_flag(arguments, "split"),
			    walls, &problem) < 0)
		status = complain(status_for_error(problem.error), "%s: %s", file_title(path),
				  problem.message);
	buffer_finish(&contents);
	return status;
}

/* Sends the points from `first` up to `end`. All but the last of the list are held back. */
static int send_plain(struct ooze *ooze, const char *name, const struct point_list *list,
		      size_t first, size_t end, const struct ooze_option *space)
{
	const struct ooze_option held[] = {OOZE_FLAG("more"), *space, OOZE_END};
	int error = 0;

	for (; first < end && !error; first += POINTS_AT_ONCE) {
		size_t left = list->count - first;
		bool last = left <= POINTS_AT_ONCE;
		error = (first == 0 ? ooze_wall_set : ooze_wall_add)(
			ooze, name, list->points + first, last ? left : POINTS_AT_ONCE,
			OOZE_WALL_SEGMENTS, last ? space : held);
	}
	return error;
}

/* Inside a batch, whose commit reports any failure. */
static void send_objects(struct ooze *ooze, const char *prefix, const struct wall_file *file,
			 const struct ooze_option *space)
{
	const struct wall_object *objects = (const void *)file->objects.data;
	char name[2 * LIMIT_NAME_BYTES + 2];

	snprintf(name, sizeof(name), "%s/*", prefix);
	ooze_wall_remove(ooze, name);
	ooze_target_remove(ooze, name);
	for (size_t i = 0; i < file->objects.length / sizeof(*objects); i++) {
		const struct ooze_point *points = file->named.points + objects[i].first;

		snprintf(name, sizeof(name), "%s/%s", prefix, objects[i].name);
		if (objects[i].role == WALL_ROLE_TARGET)
			ooze_target_set(ooze, name, points->x, points->y, space);
		else
			ooze_wall_add(ooze, name, points, objects[i].count, OOZE_WALL_SEGMENTS,
				      space);
		if (objects[i].role == WALL_ROLE_OPEN)
			ooze_wall_open(ooze, name, NULL);
	}
}

/* The last line of the plain walls goes in one batch with the objects, so all appear together. */
static int send_split(struct ooze *ooze, const char *name, const struct wall_file *file,
		      const struct ooze_option *space)
{
	size_t count = file->plain.count;
	size_t held = count ? (count - 1) / POINTS_AT_ONCE * POINTS_AT_ONCE : 0;
	int error = send_plain(ooze, name, &file->plain, 0, held, space);

	if (error)
		return error;
	ooze_begin(ooze);
	send_plain(ooze, name, &file->plain, held, count, space);
	if (count == 0) { /* to remove a name that is not there would fail the batch */
		ooze_wall_set(ooze, name, (struct ooze_point[2]){0}, 2, 0, NULL);
		ooze_wall_remove(ooze, name);
	}
	send_objects(ooze, name, file, space);
	return ooze_commit(ooze);
}

static size_t count_segments(const struct wall_file *file)
{
	const struct wall_object *objects = (const void *)file->objects.data;
	size_t points = file->plain.count;

	for (size_t i = 0; i < file->objects.length / sizeof(*objects); i++)
		points += objects[i].role == WALL_ROLE_TARGET ? 0 : objects[i].count;
	return points / 2;
}

static int send_walls(struct context *context, const struct arguments *arguments,
		      const struct wall_file *file)
{
	const char *name = arguments->operands[0];
	const char *space = arguments_text(arguments, "space");
	bool split = arguments_flag(arguments, "split");
	struct ooze_option options[] = {OOZE_END, OOZE_END};
	char count[24];

	if (space || split)
		options[0] = (struct ooze_option)OOZE_TEXT("space", space ? space : "");

	int error = split ? send_split(context->ooze, name, file, options)
			  : send_plain(context->ooze, name, &file->plain, 0, file->plain.count,
				       options);
	if (error)
		return context_fail(context, error);
	snprintf(count, sizeof(count), "%zu", count_segments(file));
	return print_pairs(context, &(struct pair){"segments", count}, 1);
}

int command_wall_load(struct context *context, const struct arguments *arguments)
{
	struct wall_file walls = {0};
	int status = read_walls(arguments, &walls);

	if (status == STATUS_DONE)
		status = context_connect(context);
	if (status == STATUS_DONE)
		status = send_walls(context, arguments, &walls);
	wall_file_finish(&walls);
	return status;
}

/* `wall load`. The map goes in small requests that the daemon holds back until the last. */
#include <stdlib.h>

#include "client/ctl/command.h"
#include "client/ctl/file.h"
#include "client/ctl/walls/map-file.h"
#include "client/ctl/walls/wall-file.h"

#define FILE_BYTES_MAX ((size_t)256 << 20)
#define POINTS_AT_ONCE 4096

static int read_walls(const struct arguments *arguments, struct wall_file *walls)
{
	const char *path = arguments->operands[1];
	struct buffer contents = {0};
	struct problem problem;
	int status = map_file_is_meant(path, arguments)
			     ? map_file_read(path, arguments, &contents)
			     : file_read_text(path, FILE_BYTES_MAX, &contents);

	if (status == STATUS_DONE &&
	    wall_file_parse(contents.data, contents.length, walls, &problem) < 0)
		status = complain(status_for_error(problem.error), "%s: %s", file_title(path),
				  problem.message);
	buffer_finish(&contents);
	return status;
}

static int send_walls(struct context *context, const struct arguments *arguments,
		      const struct wall_file *walls)
{
	const char *space = arguments_text(arguments, "space");
	struct ooze_option options[] = {OOZE_FLAG("more"), OOZE_END, OOZE_END};

	if (space)
		options[1] = (struct ooze_option)OOZE_TEXT("space", space);
	for (size_t sent = 0; sent < walls->point_count; sent += POINTS_AT_ONCE) {
		size_t left = walls->point_count - sent;
		bool last = left <= POINTS_AT_ONCE;
		int error = (sent == 0 ? ooze_wall_set : ooze_wall_add)(
			context->ooze, arguments->operands[0], walls->points + sent,
			last ? left : POINTS_AT_ONCE, OOZE_WALL_SEGMENTS,
			last ? options + 1 : options);
		if (error)
			return context_fail(context, error);
	}

	struct buffer count = {0};
	number_format_integer(&count, (int64_t)(walls->point_count / 2));
	int status = count.failed ? complain_of_memory()
				  : print_pairs(context, &(struct pair){"segments", count.data}, 1);
	buffer_finish(&count);
	return status;
}

int command_wall_load(struct context *context, const struct arguments *arguments)
{
	struct wall_file walls = {0};
	int status = read_walls(arguments, &walls);

	if (status == STATUS_DONE)
		status = context_connect(context);
	if (status == STATUS_DONE)
		status = send_walls(context, arguments, &walls);
	free(walls.points);
	return status;
}

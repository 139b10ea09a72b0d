/* The typed calls for the daemon's walls. Points that overflow a line go in numbered parts. */
#include "client/lib/internal.h"

struct walls {
	enum request_id id;
	const char *name;
	const struct ooze_point *points;
	size_t count;
	unsigned flags;
	const struct ooze_option *options;
	size_t part_count; /* 0 if the lines need no numbers */
};

/* Sends the points from `*first` that fit on a line, and moves it to where the next begins. */
static int send_line(struct ooze *ooze, const struct walls *walls, size_t *first)
{
	bool segments = walls->flags & OOZE_WALL_SEGMENTS;
	bool closed = walls->flags & OOZE_WALL_CLOSED;

	line_begin(ooze, *first == 0 ? walls->id : REQUEST_WALL_ADD);
	line_name(ooze, walls->name);
	if (walls->flags > OOZE_WALL_SEGMENTS)
		line_fault(ooze, -EINVAL, "the flags are neither none, closed nor segments");
	if (segments && walls->count % 2)
		line_fault(ooze, -EINVAL, "segments take pairs of points, but the count is odd");
	size_t end = *first + line_points(ooze, walls->points, *first, walls->count);
	bool last = end >= walls->count;

	if (segments)
		buffer_append_text(&ooze->line, " segments");
	else if (closed && last && *first == 0)
		buffer_append_text(&ooze->line, " closed");
	else if (closed && last && walls->points)
		line_point(ooze, walls->points[0].x, walls->points[0].y);
	if (walls->part_count)
		buffer_printf(&ooze->line, " part=%zu:%zu", ooze->batch.lines + 1,
			      walls->part_count);
	*first = segments || last ? end : end - 1;
	return line_send(ooze, walls->options);
}

static int send_walls(struct ooze *ooze, struct walls *walls)
{
	if (!ooze)
		return -EINVAL;

	/* Each line of an outline begins with the point at which the one before it ended. */
	size_t shared = walls->flags & OOZE_WALL_SEGMENTS ? 0 : 1;
	if (walls->count > LINE_POINTS_MAX && !ooze->batch.open) {
		walls->part_count = (walls->count - shared - 1) / (LINE_POINTS_MAX - shared) + 1;
		ooze->batch.open = true; /* only to gather the lines: it has no `begin` */
	}

	size_t first = 0;
	int result = send_line(ooze, walls, &first);
	while (result == 0 && first < walls->count)
		result = send_line(ooze, walls, &first);
	return walls->part_count ? batch_send(ooze, REPLY_OF_PARTS) : result;
}

int ooze_wall_set(struct ooze *ooze, const char *name, const struct ooze_point *points,
		  size_t count, unsigned flags, const struct ooze_option *options)
{
	return send_walls(
		ooze, &(struct walls){REQUEST_WALL_SET, name, points, count, flags, options, 0});
}

int ooze_wall_add(struct ooze *ooze, const char *name, const struct ooze_point *points,
		  size_t count, unsigned flags, const struct ooze_option *options)
{
	return send_walls(
		ooze, &(struct walls){REQUEST_WALL_ADD, name, points, count, flags, options, 0});
}

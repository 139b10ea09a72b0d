/* The typed calls for the daemon's walls. Points that overflow a line become a batch of lines. */
#include "client/lib/internal.h"

struct walls {
	enum request_id id;
	const char *name;
	const struct ooze_point *points;
	size_t count;
	unsigned flags;
	const struct ooze_option *options;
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
	*first = segments || last ? end : end - 1;
	return line_send(ooze, walls->options);
}

static int send_walls(struct ooze *ooze, const struct walls *walls)
{
	if (!ooze)
		return -EINVAL;

	bool own_batch = walls->count > LINE_POINTS_MAX && !ooze->batch.open;
	int result = own_batch ? ooze_begin(ooze) : 0;
	size_t first = 0;
	while (result == 0) {
		result = send_line(ooze, walls, &first);
		if (first >= walls->count)
			break;
	}
	return own_batch ? ooze_commit(ooze) : result;
}

int ooze_wall_set(struct ooze *ooze, const char *name, const struct ooze_point *points,
		  size_t count, unsigned flags, const struct ooze_option *options)
{
	return send_walls(ooze,
			  &(struct walls){REQUEST_WALL_SET, name, points, count, flags, options});
}

int ooze_wall_add(struct ooze *ooze, const char *name, const struct ooze_point *points,
		  size_t count, unsigned flags, const struct ooze_option *options)
{
	return send_walls(ooze,
			  &(struct walls){REQUEST_WALL_ADD, name, points, count, flags, options});
}

/* The typed calls for pointers, spaces and the daemon as a whole. */
#include <math.h>

#include "client/lib/internal.h"

int ooze_pointer_move(struct ooze *ooze, const char *name, double x, double y,
		      const struct ooze_option *options)
{
	if (!ooze)
		return -EINVAL;
	line_begin(ooze, REQUEST_POINTER_MOVE);
	line_name(ooze, name);
	line_point(ooze, x, y);
	return line_send(ooze, options);
}

int ooze_pointer_set(struct ooze *ooze, const char *pattern, const struct ooze_option *options)
{
	return request_by_name(ooze, REQUEST_POINTER_SET, pattern, options);
}

int ooze_pointer_remove(struct ooze *ooze, const char *pattern)
{
	return request_by_name(ooze, REQUEST_POINTER_REMOVE, pattern, NULL);
}

int ooze_pointer_get(struct ooze *ooze, const char *name, struct ooze_pointer *pointer)
{
	int result = request_answer(ooze, REQUEST_POINTER_GET, name, pointer);

	if (result < 0 || !pointer)
		return result;
	return request_decoded(ooze, ooze_fields_pointer(&ooze->reply->fields, pointer));
}

int ooze_pointer_list(struct ooze *ooze, const char *pattern)
{
	return request_by_name(ooze, REQUEST_POINTER_LIST, pattern, NULL);
}

int ooze_fields_pointer(const struct ooze_fields *fields, struct ooze_pointer *pointer)
{
	double x = ooze_fields_number(fields, "x", NAN);
	double y = ooze_fields_number(fields, "y", NAN);

	if (!pointer)
		return -EINVAL;
	if (isnan(x) || isnan(y))
		return -EPROTO;
	*pointer = (struct ooze_pointer){x, y, ooze_fields_flag(fields, "visible")};
	return 0;
}

int ooze_activity(struct ooze *ooze)
{
	return request_by_name(ooze, REQUEST_ACTIVITY, NULL, NULL);
}

int ooze_space_set(struct ooze *ooze, const char *name, int width, int height,
		   const struct ooze_option *options)
{
	if (!ooze)
		return -EINVAL;
	line_begin(ooze, REQUEST_SPACE_SET);
	line_name(ooze, name);
	buffer_printf(&ooze->line, " %dx%d", width, height);
	return line_send(ooze, options);
}

int ooze_space_remove(struct ooze *ooze, const char *pattern)
{
	return request_by_name(ooze, REQUEST_SPACE_REMOVE, pattern, NULL);
}

int ooze_watch(struct ooze *ooze, const char *pattern)
{
	return request_by_name(ooze, REQUEST_WATCH, pattern, NULL);
}

int ooze_clear(struct ooze *ooze, const char *pattern)
{
	return request_by_name(ooze, REQUEST_CLEAR, pattern, NULL);
}

int ooze_status(struct ooze *ooze)
{
	return request_by_name(ooze, REQUEST_STATUS, NULL, NULL);
}

int ooze_snapshot(struct ooze *ooze)
{
	return request_by_name(ooze, REQUEST_SNAPSHOT, NULL, NULL);
}

int ooze_reload(struct ooze *ooze)
{
	return request_by_name(ooze, REQUEST_RELOAD, NULL, NULL);
}

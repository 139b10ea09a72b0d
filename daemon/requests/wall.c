#include "daemon/scene/sight/wall.h"
#include "daemon/requests/handlers.h"

static int put_walls(struct call *call, bool replace)
{
	const struct wall_request request = {
		.name = call_name(call),
		.replace = replace,
		.points = call->request->arguments + 1,
		.point_count = call->request->argument_count - 1,
		.options = &call->request->options,
		.owner = call->caller->connection,
	};

	return walls_put(call->scene, &request, &call->problem);
}

int handle_wall_set(struct call *call)
{
	return put_walls(call, true);
}

int handle_wall_add(struct call *call)
{
	return put_walls(call, false);
}

int handle_wall_open(struct call *call)
{
	return walls_set_open(call->scene, call_name(call), true, &call->problem);
}

int handle_wall_close(struct call *call)
{
	return walls_set_open(call->scene, call_name(call), false, &call->problem);
}

static void describe(struct buffer *fields, const struct scene *scene, const void *object)
{
	const struct wall *wall = object;

	field_text(fields, "name", wall->object.name);
	field_integer(fields, "segments", (int64_t)wall->segment_count);
	field_optional_text(fields, "space", wall->space);
	if (wall->open)
		field_boolean(fields, "open", true);
}

int handle_wall_list(struct call *call)
{
	return call_describe(call, &walls_of(call->scene)->table, describe);
}

int handle_wall_remove(struct call *call)
{
	return walls_remove(call->scene, call_name(call), &call->problem);
}

#include "daemon/scene/sight/target.h"
#include "daemon/requests/handlers.h"

int handle_target_set(struct call *call)
{
	return targets_set(call->scene, call_name(call), &call->request->options,
			   call->caller->connection, &call->problem);
}

static void describe(struct buffer *fields, const struct scene *scene, const void *object)
{
	struct subject subject = subject_of_target(object);

	field_text(fields, "name", subject.name);
	field_number(fields, "x", subject.disc.center.x);
	field_number(fields, "y", subject.disc.center.y);
	field_number(fields, "radius", subject.disc.radius);
	field_optional_text(fields, "space", subject.space);
}

int handle_target_list(struct call *call)
{
	return call_describe(call, &targets_of(call->scene)->table, describe);
}

int handle_target_remove(struct call *call)
{
	return object_table_remove_matching(&targets_of(call->scene)->table, call_name(call),
					    &call->problem);
}

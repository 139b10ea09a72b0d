#include "daemon/scene/pointer/pointer.h"
#include "common/text.h"
#include "daemon/server/requests/handlers.h"

static const char *name_of(const struct call *call)
{
	return call->request->arguments[0].text;
}

int handle_pointer_move(struct call *call)
{
	return pointers_move(call->scene, name_of(call), call->request->arguments[1].point,
			     &call->request->options, call->client, &call->problem);
}

int handle_pointer_set(struct call *call)
{
	return pointers_set(call->scene, name_of(call), &call->request->options, call->client,
			    &call->problem);
}

int handle_pointer_remove(struct call *call)
{
	return pointers_remove(call->scene, name_of(call), &call->problem);
}

static void describe(struct buffer *fields, const struct scene *scene,
		     const struct pointer *pointer)
{
	struct goo_point position = pointer_position_in_space(scene, pointer);

	field_text(fields, "name", pointer->object.name);
	field_number(fields, "x", position.x);
	field_number(fields, "y", position.y);
	field_boolean(fields, "visible", pointer->visible);
	field_boolean(fields, "pressed", pointer->pressed);
	field_integer(fields, "fingers", pointer->finger_count);
	if (pointer->look.space[0])
		field_text(fields, "space", pointer->look.space);
}

int handle_pointer_get(struct call *call)
{
	const struct pointer *pointer = pointers_find(call->scene, name_of(call));

	if (!pointer)
		return problem_set(&call->problem, -ENOENT, "there is no pointer '%s'",
				   name_of(call));
	describe(call_ok(call), call->scene, pointer);
	return 0;
}

int handle_pointer_list(struct call *call)
{
	FOR_EACH_OBJECT(const struct pointer, pointer, pointers_table(call->scene)) {
		if (text_match(call_filter(call), pointer->object.name))
			describe(call_item(call), call->scene, pointer);
	}
	return 0;
}

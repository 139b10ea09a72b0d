#include "daemon/scene/pointer/pointer.h"
#include "daemon/requests/handlers.h"
#include "daemon/scene/timer/holds.h"

int handle_pointer_move(struct call *call)
{
	return pointers_move(call->scene, call_name(call), call->request->arguments[1].point,
			     &call->request->options, call->caller->connection, &call->problem);
}

int handle_pointer_tap(struct call *call)
{
	struct contact contact;
	int error = pointers_move(call->scene, call_name(call), call->request->arguments[1].point,
				  &call->request->options, 0, &call->problem);

	if (error)
		return error;
	/* If a batch is rolled back, the next frame must correct this layout. */
	frame_loop_lay_out(call->services->frame_loop);
	frame_loop_invalidate(call->services->frame_loop);

	const char *pressed = contact_tap(&call->services->contacts, &contact, call_name(call));
	struct buffer *fields = call_ok(call);

	timers_activity(call->scene);
	field_boolean(fields, "kept", contact.kept);
	if (pressed)
		field_text(fields, "pressed", pressed);
	return 0;
}

int handle_pointer_set(struct call *call)
{
	return pointers_set(call->scene, call_name(call), &call->request->options,
			    call->caller->connection, &call->problem);
}

int handle_pointer_remove(struct call *call)
{
	return object_table_remove_matching(pointers_table(call->scene), call_name(call),
					    &call->problem);
}

static void describe(struct buffer *fields, const struct scene *scene, const void *object)
{
	const struct pointer *pointer = object;
	struct goo_point position = pointer_position_in_space(scene, pointer);

	field_text(fields, "name", pointer->object.name);
	field_number(fields, "x", position.x);
	field_number(fields, "y", position.y);
	field_boolean(fields, "visible", pointer->visible);
	field_boolean(fields, "pressed", pointer->pressed);
	field_integer(fields, "fingers", pointer->finger_count);
	field_optional_text(fields, "screen", pointer->look.screen);
	field_optional_text(fields, "space", pointer->look.space);
}

int handle_pointer_get(struct call *call)
{
	return call_describe(call, pointers_table(call->scene), describe);
}

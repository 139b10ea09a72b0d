#include "daemon/scene/sight/cone.h"
#include "daemon/requests/handlers.h"

static void describe_option(struct buffer *fields, enum cone_option option, struct value value)
{
	const struct field *field = &cone_option_table.fields[option];

	field_key(fields, field->name);
	value_format(field, &value, fields);
}

static void describe(struct buffer *fields, const struct scene *scene, const void *object)
{
	const struct cone *cone = object;
	struct cone_pose pose = cone_pose(cone);

	field_text(fields, "name", cone->object.name);
	field_number(fields, "x", pose.shape.eye.x);
	field_number(fields, "y", pose.shape.eye.y);
	field_number(fields, "facing", pose.shape.facing);
	field_number(fields, "fov", pose.shape.fov);
	field_number(fields, "range", pose.shape.range);
	field_boolean(fields, "show", cone->show);
	describe_option(fields, CONE_OPTION_COLOR, (struct value){.color = cone->color});
	if (cone->glow_given)
		field_boolean(fields, "glow", cone->glow);
	if (cone->plan.sweep.from != 0 || cone->plan.sweep.to != 0) {
		describe_option(fields, CONE_OPTION_SWEEP,
				(struct value){.span = cone->plan.sweep});
		field_duration(fields, "period", cone->plan.period_ns);
	}
	if (cone->track[0]) {
		field_text(fields, "track", cone->track);
		field_number(fields, "turn-rate", cone->plan.rate);
		field_boolean(fields, "tracking", pose.tracking);
	}
	field_optional_text(fields, "screen", cone->placement.screen);
	field_optional_text(fields, "space", cone->placement.space);
}

int handle_cone_set(struct call *call)
{
	return cones_set(call->scene, call_name(call), &call->request->options,
			 call->caller->connection, &call->problem);
}

int handle_cone_get(struct call *call)
{
	return call_describe(call, &cones_of(call->scene)->table, describe);
}

int handle_cone_remove(struct call *call)
{
	return object_table_remove_matching(&cones_of(call->scene)->table, call_name(call),
					    &call->problem);
}

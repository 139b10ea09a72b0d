/* The requests that declare and list cones, walls and targets. */
#include "daemon/scene/sight/cone.h"
#include "common/text.h"
#include "daemon/scene/sight/target.h"
#include "daemon/scene/sight/wall.h"
#include "daemon/server/requests/handlers.h"

static const char *first_word(const struct call *call)
{
	return call->request->arguments[0].text;
}

struct listing {
	struct call *call;
	void (*describe)(struct buffer *fields, const void *object);
};

static int list_one(void *object, void *data)
{
	const struct listing *listing = data;

	listing->describe(call_item(listing->call), object);
	return 0;
}

static int list(struct call *call, struct object_table *table,
		void (*describe)(struct buffer *fields, const void *object))
{
	object_table_each(table, call_filter(call), list_one, &(struct listing){call, describe},
			  NULL);
	return 0;
}

static void describe_space(struct buffer *fields, const char *space)
{
	if (*space)
		field_text(fields, "space", space);
}

static void describe_option(struct buffer *fields, enum cone_option option, struct value value)
{
	const struct field *field = &cone_option_table.fields[option];

	field_key(fields, field->name);
	value_format(field, &value, fields);
}

static void describe_cone(struct buffer *fields, const void *object)
{
	const struct cone *cone = object;
	struct cone_state state = cone_state(cone);

	field_text(fields, "name", cone->object.name);
	field_number(fields, "x", state.shape.eye.x);
	field_number(fields, "y", state.shape.eye.y);
	field_number(fields, "facing", state.shape.facing);
	field_number(fields, "fov", state.shape.fov);
	field_number(fields, "range", state.shape.range);
	field_boolean(fields, "show", cone->show);
	describe_option(fields, CONE_OPTION_COLOR, (struct value){.color = cone->color});
	if (cone->plan.sweep.from != 0 || cone->plan.sweep.to != 0) {
		describe_option(fields, CONE_OPTION_SWEEP,
				(struct value){.span = cone->plan.sweep});
		field_duration(fields, "period", cone->plan.period_ns);
	}
	if (cone->track[0]) {
		field_text(fields, "track", cone->track);
		field_number(fields, "turn-rate", cone->plan.rate);
		field_boolean(fields, "tracking", state.tracking);
	}
	describe_space(fields, cone->space);
}

int handle_cone_set(struct call *call)
{
	return cones_set(call->scene, first_word(call), &call->request->options, call->client,
			 &call->problem);
}

int handle_cone_get(struct call *call)
{
	const struct cone *cone =
		object_table_require(cones_table(call->scene), first_word(call), &call->problem);

	if (!cone)
		return -ENOENT;
	describe_cone(call_ok(call), cone);
	return 0;
}

int handle_cone_list(struct call *call)
{
	return list(call, cones_table(call->scene), describe_cone);
}

int handle_cone_remove(struct call *call)
{
	return object_table_remove_matching(cones_table(call->scene), first_word(call),
					    &call->problem);
}

static int put_walls(struct call *call, bool replace)
{
	const struct wall_request request = {
		.name = first_word(call),
		.replace = replace,
		.points = call->request->arguments + 1,
		.point_count = call->request->argument_count - 1,
		.options = &call->request->options,
		.owner = call->client,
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

static void describe_wall(struct buffer *fields, const void *object)
{
	const struct wall *wall = object;

	field_text(fields, "name", wall->object.name);
	field_integer(fields, "segments", (int64_t)wall->segment_count);
	describe_space(fields, wall->space);
}

int handle_wall_list(struct call *call)
{
	return list(call, walls_table(call->scene), describe_wall);
}

int handle_wall_remove(struct call *call)
{
	return walls_remove(call->scene, first_word(call), &call->problem);
}

int handle_target_set(struct call *call)
{
	return targets_set(call->scene, first_word(call), &call->request->options, call->client,
			   &call->problem);
}

static void describe_target(struct buffer *fields, const void *object)
{
	struct subject subject = subject_of_target(object);

	field_text(fields, "name", subject.name);
	field_number(fields, "x", subject.disc.center.x);
	field_number(fields, "y", subject.disc.center.y);
	field_number(fields, "radius", subject.disc.radius);
	describe_space(fields, subject.space);
}

int handle_target_list(struct call *call)
{
	return list(call, targets_table(call->scene), describe_target);
}

int handle_target_remove(struct call *call)
{
	return object_table_remove_matching(targets_table(call->scene), first_word(call),
					    &call->problem);
}

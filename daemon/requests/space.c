#include "daemon/scene/space.h"
#include "daemon/requests/handlers.h"

int handle_space_set(struct call *call)
{
	const struct request *request = call->request;
	const struct value *fit = options_get(&request->options, SPACE_OPTION_FIT);
	const struct value *screen = options_get(&request->options, SPACE_OPTION_SCREEN);
	const struct space *space =
		object_table_find(&spaces_of(call->scene)->table, call_name(call));

	/* A request that only moves the camera need not repeat the fit or the screen. */
	bool keeps = space && !fit && !screen && !option_set_is_empty(request->options.given);
	struct space old = keeps ? *space : (struct space){.fit = FIT_CONTAIN};
	int error = spaces_set(call->scene, call_name(call), request->arguments[1].dimensions,
			       fit ? (enum space_fit)fit->choice : old.fit,
			       screen ? screen->text : old.screen, &call->problem);

	if (!error)
		spaces_set_camera(call->scene, call_name(call), &request->options);
	return error;
}

int handle_space_remove(struct call *call)
{
	return spaces_remove(call->scene, call->request->arguments[0].text, &call->problem);
}

static void describe(struct buffer *fields, const struct scene *scene, const void *object)
{
	const struct space *space = object;
	const struct camera *camera = &space->camera;

	field_text(fields, "name", space->object.name);
	field_integer(fields, "width", space->size.width);
	field_integer(fields, "height", space->size.height);
	field_text(fields, "fit", space_option_table.fields[SPACE_OPTION_FIT].choices[space->fit]);
	field_optional_text(fields, "screen", space->screen);
	if (!camera->is_set)
		return;
	field_number(fields, "x", camera->origin.x);
	field_number(fields, "y", camera->origin.y);
	field_optional_text(fields, "follow", camera->follow);
	if (camera->bounds.width)
		buffer_printf(fields, " bounds=%dx%d", camera->bounds.width, camera->bounds.height);
}

int handle_space_list(struct call *call)
{
	return call_describe(call, &spaces_of(call->scene)->table, describe);
}

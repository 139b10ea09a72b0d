#include "daemon/scene/space.h"
#include "daemon/requests/handlers.h"

int handle_space_set(struct call *call)
{
	const struct request *request = call->request;
	const struct value *fit = options_get(&request->options, SPACE_OPTION_FIT);
	const struct value *screen = options_get(&request->options, SPACE_OPTION_SCREEN);

	return spaces_set(call->scene, request->arguments[0].text, request->arguments[1].dimensions,
			  fit ? (enum space_fit)fit->choice : FIT_CONTAIN,
			  screen ? screen->text : "", &call->problem);
}

int handle_space_remove(struct call *call)
{
	return spaces_remove(call->scene, call->request->arguments[0].text, &call->problem);
}

static void describe(struct buffer *fields, const struct scene *scene, const void *object)
{
	const struct space *space = object;

	field_text(fields, "name", space->object.name);
	field_integer(fields, "width", space->size.width);
	field_integer(fields, "height", space->size.height);
	field_text(fields, "fit", space_option_table.fields[SPACE_OPTION_FIT].choices[space->fit]);
	if (*space->screen)
		field_text(fields, "screen", space->screen);
}

int handle_space_list(struct call *call)
{
	return call_list(call, &spaces_of(call->scene)->table, describe);
}

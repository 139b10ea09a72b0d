/* The requests on images, on spaces, and on the scene as a whole. */
#include "daemon/scene/image.h"
#include "daemon/scene/sight/sight.h"
#include "daemon/server/requests/handlers.h"
#include "daemon/server/server-private.h"

static struct buffer *list_sized(struct call *call, const char *name, int width, int height)
{
	struct buffer *fields = call_item(call);

	field_text(fields, "name", name);
	field_integer(fields, "width", width);
	field_integer(fields, "height", height);
	return fields;
}

int handle_image_set(struct call *call)
{
	const struct request *request = call->request;

	if (!call->payload)
		return problem_set(&call->problem, -EINVAL, "the image's bytes are missing");

	struct image *image =
		images_set(call->scene, request->arguments[0].text,
			   request->arguments[1].dimensions, call->payload, &call->problem);
	if (!image)
		return -E2BIG;
	image->object.owner = options_flag(&request->options, IMAGE_OPTION_OWNED)
				      ? scene_note_owner(call->scene, call->client)
				      : 0;
	image->temporary = options_flag(&request->options, IMAGE_OPTION_TEMPORARY);
	return 0;
}

int handle_image_remove(struct call *call)
{
	return images_remove(call->scene, call->request->arguments[0].text, &call->problem);
}

static int list_image(void *object, void *call)
{
	const struct image *image = object;

	list_sized(call, image->object.name, image->width, image->height);
	return 0;
}

int handle_image_list(struct call *call)
{
	object_table_each(&call->scene->images, call_filter(call), list_image, call, NULL);
	return 0;
}

int handle_space_set(struct call *call)
{
	const struct request *request = call->request;
	const struct value *fit = options_get(&request->options, SPACE_OPTION_FIT);

	return spaces_set(call->scene, request->arguments[0].text, request->arguments[1].dimensions,
			  fit ? (enum space_fit)fit->choice : FIT_CONTAIN, &call->problem);
}

int handle_space_remove(struct call *call)
{
	return spaces_remove(call->scene, call->request->arguments[0].text, &call->problem);
}

static int list_space(void *object, void *call)
{
	const struct space *space = object;

	field_text(list_sized(call, space->object.name, space->size.width, space->size.height),
		   "fit", space_option_table.fields[SPACE_OPTION_FIT].choices[space->fit]);
	return 0;
}

int handle_space_list(struct call *call)
{
	object_table_each(&call->scene->spaces, call_filter(call), list_space, call, NULL);
	return 0;
}

int handle_clear(struct call *call)
{
	scene_clear(call->scene, call->request->arguments[0].text);
	return 0;
}

static int step_snapshot(struct call *call, void *data)
{
	const struct screen *screen = &call->scene->screen;
	size_t size = image_bytes((struct dimensions){screen->width, screen->height});

	if (!sight_catch_up(call->scene) && !call_timed_out(call))
		return CALL_AGAIN;

	struct buffer *reply = call_ok(call);
	field_integer(reply, "width", screen->width);
	field_integer(reply, "height", screen->height);
	field_integer(reply, "bytes", (int64_t)size);
	buffer_append_text(reply, "\n");
	call->line_open = false;

	char *rgba = buffer_reserve(reply, size);
	if (!rgba)
		return problem_set(&call->problem, -ENOMEM, "there is no memory for a snapshot");
	renderer_snapshot(call->server->frame_loop->renderer, call->scene, (uint8_t *)rgba);
	buffer_grow(reply, size);
	return 0;
}

int handle_snapshot(struct call *call)
{
	/* On the real clock, a cone that turns on a huge map may never be wholly caught up. */
	if (!call->server->frame_loop->manual)
		call_set_timeout(call, 3 * NS_PER_SECOND);
	return call_continue(call, step_snapshot, NULL, NULL);
}

/* By the `ok`, the new time's events are sent and its frame is drawn. */
static int step_clock(struct call *call, void *data)
{
	if (!sight_catch_up(call->scene))
		return CALL_AGAIN;
	frame_loop_flush(call->server->frame_loop);
	return 0;
}

int handle_clock(struct call *call)
{
	const struct request *request = call->request;
	int64_t duration_ns = 0;
	int steps = 0;

	if (request->id == REQUEST_CLOCK_ADVANCE)
		duration_ns = request->arguments[0].duration_ns;
	else
		steps = request->argument_count > 0 ? request->arguments[0].integer : 1;

	int error =
		frame_loop_move_clock(call->server->frame_loop, duration_ns, steps, &call->problem);
	return error ? error : call_continue(call, step_clock, NULL, NULL);
}

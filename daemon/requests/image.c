#include "daemon/scene/image.h"
#include "daemon/requests/handlers.h"

int handle_image_set(struct call *call)
{
	const struct request *request = call->request;

	if (!call->payload)
		return problem_set(&call->problem, -EINVAL, "the image's bytes are missing");
	if (images_require_memory(call->scene, image_bytes(request->arguments[1].dimensions),
				  &call->problem))
		return call->problem.error;

	struct image *image =
		images_set(call->scene, request->arguments[0].text,
			   request->arguments[1].dimensions, call->payload, &call->problem);
	if (!image)
		return call->problem.error;
	scene_set_owner(call->scene, &image->object,
			options_get(&request->options, IMAGE_OPTION_OWNED),
			call->caller->connection);
	image->temporary = options_flag(&request->options, IMAGE_OPTION_TEMPORARY);
	return 0;
}

int handle_image_remove(struct call *call)
{
	return images_remove(call->scene, call->request->arguments[0].text, &call->problem);
}

static void describe(struct buffer *fields, const struct scene *scene, const void *object)
{
	const struct image *image = object;

	field_text(fields, "name", image->object.name);
	field_integer(fields, "width", image->width);
	field_integer(fields, "height", image->height);
}

int handle_image_list(struct call *call)
{
	return call_list(call, &images_of(call->scene)->table, describe);
}

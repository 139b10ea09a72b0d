#include "daemon/scene/image.h"
#include "daemon/requests/handlers.h"

#define DEFAULT_DELAY_NS (100 * NS_PER_MS)

static int integer_or(const struct options *options, size_t index, int otherwise)
{
	return options_get(options, index) ? (int)options_get(options, index)->integer : otherwise;
}

static int set_pixels(struct call *call, struct image **image)
{
	const struct options *options = &call->request->options;
	const struct value *delay = options_get(options, IMAGE_OPTION_DELAY);
	const char *name = call->request->arguments[0].text;
	struct image_part part = {
		.size = call->request->arguments[1].dimensions,
		.rgba = call->payload,
		.frame = integer_or(options, IMAGE_OPTION_FRAME, 1),
		.frames = integer_or(options, IMAGE_OPTION_FRAMES, 1),
		.plays = integer_or(options, IMAGE_OPTION_PLAYS, 0),
		.delay_ns = delay ? delay->duration_ns : DEFAULT_DELAY_NS,
		.sender = call->caller->connection,
	};

	if (part.frame > part.frames)
		return problem_set(&call->problem, -EINVAL, "frame=%d needs frames=%d or more",
				   part.frame, part.frame);
	if (part.delay_ns < NS_PER_MS || part.delay_ns > 86400 * NS_PER_SECOND)
		return problem_set(&call->problem, -EINVAL, "a frame's delay is from 1ms to 24h");
	return images_set_frame(call->scene, name, &part, image, &call->problem);
}

int handle_image_set(struct call *call)
{
	const struct request *request = call->request;

	if (!call->payload)
		return problem_set(&call->problem, -EINVAL, "the image's bytes are missing");
	if (images_require_memory(call->scene, &call->problem))
		return call->problem.error;

	struct image *image = NULL;
	int error = set_pixels(call, &image);
	if (error || !image)
		return error;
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
	field_integer(fields, "frames", image->animation ? image->animation->count : 1);
}

int handle_image_list(struct call *call)
{
	return call_describe(call, &images_of(call->scene)->table, describe);
}

/* `image set`, from a file or from raw pixels on standard input. */
#include <stdlib.h>

#include "client/ctl/command.h"
#include "client/ctl/file.h"
#include "client/ctl/picture.h"

static int load_raw(struct dimensions size, struct picture *picture)
{
	struct buffer file = {0};

	*picture = (struct picture){size.width, size.height, NULL};
	int status = file_read("-", picture_bytes(picture), &file);
	picture->rgba = (uint8_t *)file.data;
	if (status == STATUS_DONE && file.length != picture_bytes(picture))
		return complain(STATUS_INVALID, "standard input has %zu bytes; %dx%d needs %zu",
				file.length, size.width, size.height, picture_bytes(picture));
	return status;
}

static int load_operand(const char *word, struct picture *picture)
{
	struct problem problem;
	struct value size;
	int error =
		value_parse(&request_table[REQUEST_IMAGE_SET].arguments[1], word, &size, &problem);

	if (error == -EINVAL)
		return picture_load(word, picture);
	return error ? complain_of(&problem) : load_raw(size.dimensions, picture);
}

int command_image_set(struct context *context, const struct arguments *arguments)
{
	struct picture picture = {0};
	int status = load_operand(arguments->operands[1], &picture);

	if (status == STATUS_DONE)
		status = context_connect(context);
	if (status == STATUS_DONE) {
		struct ooze_option options[OPTIONS_MAX + 1];
		arguments_for_library(arguments, options);
		int error = ooze_image_set(context->ooze, arguments->operands[0], picture.width,
					   picture.height, picture.rgba, options);
		status = error ? context_fail(context, error) : print_reply(context, false);
	}
	free(picture.rgba);
	return status;
}

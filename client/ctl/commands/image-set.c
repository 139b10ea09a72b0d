/* `image set`, from a file or from raw pixels on standard input. */
#include "client/ctl/command.h"
#include "client/ctl/file.h"
#include "client/ctl/upload.h"

static int send_raw(struct context *context, const struct arguments *arguments,
		    struct dimensions size)
{
	size_t bytes = (size_t)size.width * (size_t)size.height * 4;
	struct buffer file = {0};
	int status = file_read("-", bytes, &file);

	if (status == STATUS_DONE && file.length != bytes)
		status = complain(STATUS_INVALID, "standard input has %zu bytes; %dx%d needs %zu",
				  file.length, size.width, size.height, bytes);
	if (status == STATUS_DONE)
		status = context_connect(context);
	if (status == STATUS_DONE) {
		struct ooze_option options[OPTIONS_MAX + 1];

		arguments_for_library(arguments, options);
		int error = ooze_image_set(context->ooze, arguments->operands[0], size.width,
					   size.height, (const uint8_t *)file.data, options);
		status = error ? context_fail(context, error) : STATUS_DONE;
	}
	buffer_finish(&file);
	return status;
}

int command_image_set(struct context *context, const struct arguments *arguments)
{
	static const char *const of_frames[] = {"frame", "frames", "delay", "plays"};
	const char *source = arguments->operands[1];
	struct problem problem;
	struct value size;
	int error = value_parse(&request_table[REQUEST_IMAGE_SET].arguments[1], source, &size,
				&problem);

	for (size_t i = 0; i < ARRAY_LENGTH(of_frames); i++)
		if (arguments_value(arguments, of_frames[i]))
			return complain(
				STATUS_INVALID,
				"--%s needs a lasting connection: see 'batch' and 'relay'. A "
				"file has its own frames and timing",
				of_frames[i]);
	if (error && error != -EINVAL)
		return complain_of(&problem);

	int status = error ? upload_image(context, source, arguments->operands[0],
					  arguments_flag(arguments, "owned"),
					  arguments_flag(arguments, "temporary"))
			   : send_raw(context, arguments, size.dimensions);
	return status == STATUS_DONE ? print_reply(context, false) : status;
}

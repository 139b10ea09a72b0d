/* `snapshot`: the overlay as a PNG. */
#include <string.h>

#include "client/ctl/command.h"
#include "client/ctl/picture.h"

int command_snapshot(struct context *context, const struct arguments *arguments)
{
	struct picture picture = {0};
	int status = context_connect(context);

	if (status == STATUS_DONE)
		status = picture_snapshot(context, arguments_text(arguments, "screen"), &picture);
	if (status == STATUS_DONE)
		status = picture_save(&picture, arguments->operands[0]);
	if (status == STATUS_DONE && (context->json || context->field) &&
	    strcmp(arguments->operands[0], "-") != 0)
		status = print_reply(context, false);
	return status;
}

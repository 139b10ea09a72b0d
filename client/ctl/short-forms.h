/* What oozectl takes beyond the words of a request: files, a second argument, and a time of day. */
#pragma once

#include "client/ctl/context.h"
#include "protocol/limit.h"

struct short_forms {
	const struct field *option; /* that a second argument stands for, or NULL */
	const char *value;
	const struct field *file_option; /* that names images which are still files, or NULL */
	const char *files[LIMIT_SLIDES];
	int file_count;

	char image[LIMIT_NAME_BYTES + 1];
};

/* Takes them out of `argv`, which can then be parsed as a request. Returns an exit status. */
int short_forms_take(struct short_forms *forms, const struct request_spec *command, char **argv);

/* Puts them into the parsed request, which borrows from `forms`. Files are sent to the daemon. */
int short_forms_apply(struct short_forms *forms, struct context *context, struct request *request);

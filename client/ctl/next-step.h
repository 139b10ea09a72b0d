/* The line `Try: COMMAND` that follows each of oozectl's errors. complain() prints it. */
#pragma once

#include "protocol/request.h"

/* What the user typed: the command, its first word, and --socket. Each may be NULL. */
void next_step_init(const struct request_spec *command, const char *noun, const char *socket);

/* Says what to type after a failure with this exit status and message, unless it just has. */
void next_step_print(int status, const char *message);

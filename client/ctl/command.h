/* What a file of commands/ includes: its function's prototype, and what every command uses. */
#pragma once

#include "client/ctl/arguments.h"
#include "client/ctl/context.h"
#include "client/ctl/output/print.h"
#include "generated/commands.h"

/* The arguments have been checked against the command's row. Returns the exit status. */
typedef int command_function(struct context *context, const struct arguments *arguments);

#define DECLARE_COMMAND(name, function, is_request) command_function function;
COMMAND_FUNCTIONS(DECLARE_COMMAND)

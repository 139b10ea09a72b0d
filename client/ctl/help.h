/* What oozectl says about itself. Each returns an exit status. */
#pragma once

#include "protocol/request.h"

int help_overview(void);
int help_noun(const char *noun);
int help_command(const struct request_spec *command);

/* Says that the words name no command, and which is nearest. */
int help_refuse(char *const *words, size_t count);

/*
 * For the shells' completion: prints what the last of the words could become, one to a line, each
 * with a tab and a description. The line `:files` asks for file names, `:command` for a command.
 */
int complete(char *const *words, size_t count);

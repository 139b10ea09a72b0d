/* What oozectl says about itself. Each returns an exit status. */
#pragma once

#include "protocol/request.h"

int help_overview(void);
int help_noun(const char *noun);
int help_command(const struct request_spec *command);

/* Says that the words name no command, and which is nearest. */
int help_refuse(char *const *words, size_t count);

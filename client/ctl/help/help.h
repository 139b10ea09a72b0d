/* What oozectl says about itself. Each returns an exit status. */
#pragma once

#include "protocol/request.h"

int help_print(const char *name); /* of a command, of a noun, or "" for the overview */

/* Says that the words name no command, and which is nearest. */
int help_refuse(char *const *words, size_t count);

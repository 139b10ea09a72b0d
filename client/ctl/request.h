/* The commands that are one request of the protocol. */
#pragma once

#include "client/ctl/context.h"

/* Makes the request that has the running command's name, and prints its reply. Reorders `argv`. */
int request_run(struct context *context, char **argv);

/* Whether a request puts something on the screen. */
bool request_shows(const struct request *request);

/* What a request makes `owned` is gone as soon as oozectl is, which deserves a word. */
void warn_of_owned(void);

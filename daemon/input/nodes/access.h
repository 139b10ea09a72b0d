/* Saying why a device node could not be opened, and what to do about it. */
#pragma once

#include "common/problem.h"

/* `cause` is an errno. It may consult the user database, so call it off the loop's thread. */
int access_explain(const char *node, int cause, const char *usual_group, struct problem *problem);

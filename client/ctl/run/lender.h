/* A thread that lends the daemon the display of whichever descendant of this process has it. */
#pragma once

#include "client/ctl/context.h"

/* It runs until the process ends, and says on stderr what keeps it from lending. */
void lender_start(const struct context *context);

/* Between these it touches no program. Wait for children, and exit, only there. */
void lender_pause(void);
void lender_resume(void);

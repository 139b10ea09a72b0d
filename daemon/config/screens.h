/* The [screen] sections, taken together. */
#pragma once

#include "daemon/config/settings.h"

/* Tells each screen what the others have claimed, and refuses two that claim the same. */
int screens_complete(struct settings *settings, struct problem *problem);

/* The empty name is the main screen's. */
int screens_check_name(const struct settings *settings, const char *name, struct problem *problem);

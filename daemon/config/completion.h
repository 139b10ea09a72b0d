/* What must wait until every file has been read: the checks across sections, and the defaults. */
#pragma once

#include "daemon/config/settings.h"

/* A failure is a fault that no daemon starts with. For lesser ones, see mistakes.h. */
int settings_complete(struct settings *settings, struct problem *problem);

/* Whether `name`, which may be empty, is a built-in style or a section. */
int settings_check_style(const struct settings *settings, const char *name,
			 struct problem *problem);

/* Whether the pattern matches a [timer] section that has `persist`. */
bool settings_have_persistent_timer(const struct settings *settings, const char *pattern);

/* Whether a `during`, which may be NULL, names a section. */
int settings_check_during(const struct settings *settings, const struct value *during,
			  struct problem *problem);

/* From files and the command line to settings. */
#pragma once

#include "daemon/config/settings.h"

/*
 * Reads `path`, which must exist, or with NULL the default file, which need not; then its drop-ins;
 * then the overrides, each SECTION.KEY=VALUE. A problem names the file and line.
 */
int settings_load(const char *path, const char *const *overrides, size_t count,
		  struct settings **settings, struct problem *problem);

/* The same for the text of one file, from memory. */
int settings_parse(const char *text, size_t length, struct settings **settings,
		   struct problem *problem);

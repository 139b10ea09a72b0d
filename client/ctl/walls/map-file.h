/* Map editors' files, which ooze-walls turns into rows of walls. */
#pragma once

#include "client/ctl/arguments.h"

/* Whether the file's name, or an option that only maps take, says that it is a map. */
bool map_file_is_meant(const char *path, const struct arguments *arguments);

/* Appends the rows. Returns an exit status, having said why not. */
int map_file_read(const char *path, const struct arguments *arguments, struct buffer *rows);

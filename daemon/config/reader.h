/* The files that make up the configuration. */
#pragma once

#include "protocol/config-reader.h"

/* Reads `path`, which need exist only if `required`, and then the .conf files in `path`.d. */
int reader_read_files(const char *path, bool required, const struct reader_sink *sink,
		      struct problem *problem);

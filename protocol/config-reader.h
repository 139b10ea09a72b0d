/* The syntax of configuration files: text in, sections and keys out. */
#pragma once

#include <stdbool.h>

#include "common/problem.h"

/* The texts last only for the call. The reader puts the file and line before a problem. */
struct reader_sink {
	void (*begin)(void *data);
	int (*section)(void *data, const char *heading, const char *origin,
		       struct problem *problem);
	/* `value` is NULL for a bare key, and `quoted` if it stood in double quotes. */
	int (*key)(void *data, const char *key, const char *value, bool quoted,
		   struct problem *problem);
	void *data;
};

int reader_read_text(const char *file_name, const char *text, size_t length,
		     const struct reader_sink *sink, struct problem *problem);

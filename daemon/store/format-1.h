/* The text file `timers` of format 1, which is only read. docs/money.md describes it. */
#pragma once

#include "common/problem.h"
#include "daemon/store/rows.h"

#define FORMAT_1_ICON_PREFIX "icon-"

/*
 * Returns the format that the text is in, or -EINVAL. Every format's `timers` begins and ends
 * alike. First it undoes what an editor may have done to the text, and mends one wrong byte;
 * `*mended` says whether that was needed.
 */
int format_1_identify(struct buffer *text, bool *mended, struct problem *problem);

/* Appends the content of a file beside `timers`, or fails. */
typedef int (*file_reader)(const char *name, struct buffer *content, void *data);

/* Turns identified text into rows. Returns how many icons are missing or damaged. */
int format_1_read(const struct buffer *text, file_reader read_file, void *data, struct buffer *rows,
		  struct problem *problem);

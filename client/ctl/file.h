/* Whole files. A path of `-` is standard input. Each returns an exit status, having said why not.
 */
#pragma once

#include "common/buffer.h"

/* What messages call the file. */
const char *file_title(const char *path);

int file_read(const char *path, size_t most_bytes, struct buffer *contents);

/* The same, with UTF-16 that has a byte-order mark, as Windows tools save it, turned into UTF-8. */
int file_read_text(const char *path, size_t most_bytes, struct buffer *contents);

/* Here `-` is standard output. Finishes the buffer. */
int file_write(const char *path, struct buffer *contents);

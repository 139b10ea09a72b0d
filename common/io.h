/* Reading and writing whole files. Each returns a negative errno when it fails. */
#pragma once

#include <stdbool.h>
#include <sys/types.h>

#include "common/buffer.h"

/* Appends all that is left. It stops with -E2BIG once `contents` is longer than `most_bytes`. */
int io_read_all(int fd, size_t most_bytes, struct buffer *contents);
int io_read_file(const char *path, size_t most_bytes, struct buffer *contents);

/* For the kernel's files: as much as fits, and a NUL, also on failure. Returns the length. */
ssize_t io_read_text(const char *path, char *text, size_t size);

/* Finds the first line that begins with `key`, and returns the rest of it in `line`, or NULL. */
char *io_find_line(const char *path, const char *key, char *line, int size);

int io_write_all(int fd, const void *bytes, size_t size);

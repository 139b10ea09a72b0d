/* Finding the processes that have a device open. The doctor uses this too. */
#pragma once

#include <stdbool.h>
#include <sys/types.h>

/*
 * Calls visit() for each descriptor that is open on `path`, in the processes that the caller may
 * look into, until it returns true. Links are only read: stat() can hang on a dead mount.
 */
void holders_visit(const char *path, bool (*visit)(pid_t pid, int fd, void *data), void *data);

/* Sending a file descriptor along with bytes on a Unix socket, as SCM_RIGHTS. */
#pragma once

#include <sys/types.h>

/*
 * Like send(), but it never waits and never raises SIGPIPE. `fd` goes with the first byte, unless
 * it is -1.
 */
ssize_t send_with_fd(int socket, const void *bytes, size_t size, int fd);

/*
 * Like recv(). A descriptor that came with the bytes replaces `*fd`, which is closed unless it is
 * -1. Of several that were sent together, only the first is kept.
 */
ssize_t receive_with_fd(int socket, void *bytes, size_t size, int *fd);

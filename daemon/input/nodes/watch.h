/* Calls a function when a file descriptor can be read, or has failed. */
#pragma once

#include <uv.h>

struct watch *watch_create(uv_loop_t *loop, int fd, void (*ready)(void *data), void *data);

/* Takes NULL, and may be called from ready(). The descriptor can be closed at once. */
void watch_destroy(struct watch *watch);

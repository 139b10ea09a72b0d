/* libuv handles on the heap, so that their owner can be freed without waiting for the loop. */
#pragma once

#include <stdlib.h>
#include <uv.h>

#include "daemon/memory.h"

static inline uv_timer_t *handle_new_timer(uv_loop_t *loop, void *data)
{
	uv_timer_t *timer = memory_new(sizeof *timer);

	uv_timer_init(loop, timer);
	timer->data = data;
	return timer;
}

/* NULL, with errno set, if the descriptor cannot be polled. */
static inline uv_poll_t *handle_new_poll(uv_loop_t *loop, int fd, void *data)
{
	uv_poll_t *poll = memory_new(sizeof *poll);
	int error = uv_poll_init(loop, poll, fd);

	if (error) {
		free(poll);
		errno = -error;
		return NULL;
	}
	poll->data = data;
	return poll;
}

static inline void handle_free(uv_handle_t *handle)
{
	free(handle);
}

/* Takes NULL. */
static inline void handle_destroy(void *handle)
{
	if (handle)
		uv_close(handle, handle_free);
}

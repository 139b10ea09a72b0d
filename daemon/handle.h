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

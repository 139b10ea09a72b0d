#include "daemon/input/nodes/watch.h"

#include "daemon/handle.h"

struct watch {
	uv_poll_t poll; /* first, since closing it frees the watch */
	void (*ready)(void *data);
	void *data;
};

static void on_poll(uv_poll_t *poll, int status, int events)
{
	struct watch *watch = poll->data;

	/* libuv gives up on an error. The reader learns which it was, and may want to go on. */
	if (status < 0)
		uv_poll_start(poll, UV_READABLE, on_poll);
	watch->ready(watch->data);
}

struct watch *watch_create(uv_loop_t *loop, int fd, void (*ready)(void *data), void *data)
{
	struct watch *watch = memory_new(sizeof(*watch));

	/* With a descriptor that can be polled, it fails only for want of the kernel's memory. */
	memory_check(uv_poll_init(loop, &watch->poll, fd) == 0 ? watch : NULL);
	watch->poll.data = watch;
	watch->ready = ready;
	watch->data = data;
	uv_poll_start(&watch->poll, UV_READABLE, on_poll);
	return watch;
}

void watch_destroy(struct watch *watch)
{
	handle_destroy(watch);
}

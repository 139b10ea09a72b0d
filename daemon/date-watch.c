#include "daemon/date-watch.h"

#include <stdlib.h>
#include <string.h>
#include <sys/timerfd.h>
#include <unistd.h>

#include "daemon/handle.h"
#include "daemon/log.h"
#include "daemon/memory.h"

struct date_watch {
	void (*changed)(void *data);
	void *data;
	int fd; /* a timer that never expires, and that a step or a resume cancels */
	uv_poll_t *step;
	uv_fs_event_t *zone;
};

static int arm(int fd)
{
	const struct itimerspec never = {.it_value.tv_sec = INT64_MAX};

	return timerfd_settime(fd, TFD_TIMER_ABSTIME | TFD_TIMER_CANCEL_ON_SET, &never, NULL);
}

static void on_step(uv_poll_t *step, int status, int events)
{
	struct date_watch *watch = step->data;

	if (read(watch->fd, &(uint64_t){0}, sizeof(uint64_t)) < 0)
		arm(watch->fd);
	watch->changed(watch->data);
}

static void on_file(uv_fs_event_t *zone, const char *name, int events, int status)
{
	struct date_watch *watch = zone->data;

	if (name && strcmp(name, "localtime") == 0)
		watch->changed(watch->data);
}

struct date_watch *date_watch_create(uv_loop_t *loop, void (*changed)(void *data), void *data)
{
	int fd = timerfd_create(CLOCK_REALTIME, TFD_NONBLOCK | TFD_CLOEXEC);

	if (fd < 0 || arm(fd) < 0) {
		log_warning("kernel: a step of the date will be noticed late: %s", strerror(errno));
		if (fd >= 0)
			close(fd);
		return NULL;
	}

	struct date_watch *watch = memory_new(sizeof(*watch));
	*watch = (struct date_watch){changed, data, fd,
				     memory_check(handle_new_poll(loop, fd, watch)),
				     memory_new(sizeof(uv_fs_event_t))};
	uv_fs_event_init(loop, watch->zone);
	watch->zone->data = watch;
	uv_poll_start(watch->step, UV_READABLE, on_step);
	if (!getenv("TZ"))
		uv_fs_event_start(watch->zone, on_file, "/etc", 0);
	return watch;
}

void date_watch_destroy(struct date_watch *watch)
{
	if (!watch)
		return;
	handle_destroy(watch->step);
	handle_destroy(watch->zone);
	close(watch->fd);
	free(watch);
}

#include "daemon/output/drm/display-thread.h"

#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include "common/clock.h"
#include "daemon/log.h"
#include "daemon/memory.h"
#include "daemon/output/drm/device-events.h"
#include "daemon/output/drm/display-loop.h"

#define START_PATIENCE_NS (5 * NS_PER_SECOND)
/* A look takes locks that the program's flips need, so no client may cause a stream of them. */
#define LOOK_SPACING_NS (4 * NS_PER_MS)

struct orders {
	struct output_settings settings;
	bool reconfigure;
	pixman_box32_t cells;
	bool flush;
	bool inspect;
	int lease;
};

struct display_thread {
	pthread_t id;
	uv_async_t *notify;
	int bell;
	int cancel;

	uv_mutex_t lock;
	uv_cond_t reported;
	struct orders orders;
	struct display_news news;

	/* The thread's own. */
	struct display_loop display;
	struct device_events events;
	pixman_box32_t cells;
	bool asked;
	bool must_report;
	int lend_error;
	int64_t due_ns;
	int64_t looked_ns;
};

static struct display_news *begin_news(struct display_thread *thread)
{
	uv_mutex_lock(&thread->lock);
	return &thread->news;
}

static void send_news(struct display_thread *thread)
{
	uv_cond_signal(&thread->reported);
	uv_mutex_unlock(&thread->lock);
	uv_async_send(thread->notify);
}

static void post_report(void *data, const struct report *report)
{
	struct display_thread *thread = data;

	/* Only this thread writes the report. Padding that differs costs a needless wake-up. */
	if (!thread->must_report &&
	    memcmp((const char *)report, (const char *)&thread->news.report, sizeof *report) == 0)
		return;
	thread->must_report = false;
	begin_news(thread)->report_changed = true;
	memcpy(&thread->news.report, report, sizeof *report);
	send_news(thread);
}

static void post_surface(void *data, struct surface *surface)
{
	struct display_news *news = begin_news(data);
	struct surface *untaken = news->surface;

	news->surface = surface;
	news->surface_changed = true;
	send_news(data);
	surface_destroy(untaken);
}

static void look_by(struct display_thread *thread, int64_t due_ns)
{
	if (due_ns < thread->looked_ns + LOOK_SPACING_NS)
		due_ns = thread->looked_ns + LOOK_SPACING_NS;
	if (due_ns < thread->due_ns)
		thread->due_ns = due_ns;
}

static void follow_orders(struct display_thread *thread)
{
	eventfd_t unused;

	eventfd_read(thread->bell, &unused);
	uv_mutex_lock(&thread->lock);
	struct orders orders = thread->orders;
	thread->orders = (struct orders){.cells = orders.cells, .lease = -1};
	uv_mutex_unlock(&thread->lock);

	if (orders.reconfigure)
		display_loop_configure(&thread->display, &orders.settings);
	if (orders.lease >= 0)
		thread->lend_error = display_loop_lend(&thread->display, orders.lease);
	if (orders.flush)
		display_loop_flush(&thread->display);
	if (orders.reconfigure || orders.inspect || !orders.cells.x2 != !thread->cells.x2 ||
	    (display_loop_crops(&thread->display) && !box_equal(orders.cells, thread->cells)))
		look_by(thread, 0);
	thread->cells = orders.cells;
	thread->asked |= orders.inspect;
	thread->must_report |= orders.reconfigure;
}

static void look(struct display_thread *thread)
{
	bool may_change_card = thread->display.must_rescan || thread->asked;

	thread->due_ns = display_loop_look(&thread->display, thread->cells, thread->asked);
	thread->looked_ns = clock_now_ns();
	if (may_change_card)
		device_events_watch_card(&thread->events, thread->display.report.card);
	if (thread->asked) {
		begin_news(thread)->inspected = true;
		thread->news.lend_error = thread->lend_error;
		send_news(thread);
	}
	thread->asked = false;
}

/* Returns whether to go on. */
static bool wait_for_work(struct display_thread *thread)
{
	struct pollfd sources[] = {
		{thread->cancel, POLLIN, 0},
		{thread->bell, POLLIN, 0},
		{thread->events.plug_fd, POLLIN, 0},
		{thread->events.use_fd, POLLIN, 0},
	};

	poll(sources, sizeof sources / sizeof *sources, clock_timeout_ms(thread->due_ns));
	if (sources[1].revents)
		follow_orders(thread);
	if (sources[2].revents && device_events_read_plugs(&thread->events))
		look_by(thread, display_loop_notice(&thread->display, true));
	if (sources[3].revents) {
		device_events_read_uses(&thread->events);
		look_by(thread, display_loop_notice(&thread->display, false));
	}
	return !sources[0].revents;
}

static void *run(void *data)
{
	struct display_thread *thread = data;

	pthread_setname_np(pthread_self(), "oozed-display");
	device_events_init(&thread->events);
	while (wait_for_work(thread))
		if (clock_now_ns() >= thread->due_ns)
			look(thread);
	display_loop_finish(&thread->display);
	device_events_finish(&thread->events);
	return NULL;
}

struct display_thread *display_thread_create(uv_async_t *notify)
{
	struct display_thread *thread = memory_new(sizeof *thread);
	sigset_t all;
	sigset_t before;

	thread->notify = notify;
	thread->bell = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
	thread->cancel = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
	thread->orders.lease = -1;
	thread->due_ns = NEVER;
	thread->display =
		(struct display_loop){post_report, post_surface, thread, .cancel = thread->cancel};
	uv_mutex_init(&thread->lock);
	uv_cond_init(&thread->reported);
	sigfillset(&all);
	pthread_sigmask(SIG_SETMASK, &all, &before);
	if (thread->bell < 0 || thread->cancel < 0 ||
	    pthread_create(&thread->id, NULL, run, thread) != 0) {
		log_error("display: no thread can be started, so nothing will be shown");
		close(thread->bell);
		close(thread->cancel);
		free(thread);
		thread = NULL;
	}
	pthread_sigmask(SIG_SETMASK, &before, NULL);
	return thread;
}

void display_thread_destroy(struct display_thread *thread)
{
	if (!thread)
		return;
	eventfd_write(thread->cancel, 1);
	pthread_join(thread->id, NULL);
	close(thread->bell);
	close(thread->cancel);
	if (thread->orders.lease >= 0)
		close(thread->orders.lease);
	surface_destroy(thread->news.surface);
	uv_cond_destroy(&thread->reported);
	uv_mutex_destroy(&thread->lock);
	free(thread);
}

void display_thread_await_report(struct display_thread *thread)
{
	uv_mutex_lock(&thread->lock);
	while (!thread->news.report_changed &&
	       uv_cond_timedwait(&thread->reported, &thread->lock, START_PATIENCE_NS) == 0)
		continue;
	uv_mutex_unlock(&thread->lock);
}

struct display_news display_thread_take_news(struct display_thread *thread)
{
	uv_mutex_lock(&thread->lock);
	struct display_news news = thread->news;
	thread->news.surface = NULL;
	thread->news.report_changed = thread->news.surface_changed = thread->news.inspected = false;
	uv_mutex_unlock(&thread->lock);
	return news;
}

static struct orders *begin_orders(struct display_thread *thread)
{
	uv_mutex_lock(&thread->lock);
	return &thread->orders;
}

static void send_orders(struct display_thread *thread)
{
	uv_mutex_unlock(&thread->lock);
	eventfd_write(thread->bell, 1);
}

void display_thread_configure(struct display_thread *thread, const struct output_settings *settings)
{
	struct orders *orders = begin_orders(thread);

	orders->settings = *settings;
	orders->reconfigure = true;
	send_orders(thread);
}

void display_thread_set_shown(struct display_thread *thread, pixman_box32_t cells)
{
	begin_orders(thread)->cells = cells;
	send_orders(thread);
}

void display_thread_flush(struct display_thread *thread)
{
	begin_orders(thread)->flush = true;
	send_orders(thread);
}

void display_thread_inspect(struct display_thread *thread, int lease)
{
	begin_orders(thread)->inspect = true;
	thread->orders.lease = lease;
	send_orders(thread);
}

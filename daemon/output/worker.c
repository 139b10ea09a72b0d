#include "daemon/output/worker.h"

#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/eventfd.h>
#include <unistd.h>
#include <uv.h>

#include "daemon/memory.h"
#include "daemon/output/hints.h"
#include "daemon/output/scanout.h"
#include "protocol/limit.h"

#define START_PATIENCE_NS (5 * NS_PER_SECOND)
/* A look takes locks that the program's flips need, so no client may cause a stream of them. */
#define LOOK_SPACING_NS (4 * NS_PER_MS)

struct orders {
	struct output_settings settings;
	bool reconfigure;
	bool shown;
	bool flush;
	uint64_t inspection;
	int lease;
};

struct worker {
	pthread_t thread;
	void (*notify)(void *data);
	void *data;
	int bell;
	int cancel;

	/* Never held across a call to a device. */
	uv_mutex_t lock;
	uv_cond_t started;
	struct orders orders;
	struct news news;
	bool has_news;
	bool has_report;

	/* The thread's own. */
	struct scanout scanout;
	struct hints hints;
	bool shown;
	uint64_t inspection;
	int64_t due_ns;
	int64_t looked_ns;
};

static void post_report(void *data, const struct report *report)
{
	struct worker *worker = data;

	uv_mutex_lock(&worker->lock);
	/* Padding that differs costs no more than a needless wake-up. */
	bool changed = memcmp((const char *)report, (const char *)&worker->news.report,
			      sizeof *report) != 0;
	memcpy(&worker->news.report, report, sizeof *report);
	worker->has_news |= changed || worker->news.surface_changed;
	worker->has_report = true;
	bool has_news = worker->has_news;
	uv_cond_signal(&worker->started);
	uv_mutex_unlock(&worker->lock);
	if (has_news)
		worker->notify(worker->data);
}

static void post_surface(void *data, struct surface *surface)
{
	struct worker *worker = data;

	uv_mutex_lock(&worker->lock);
	struct surface *untaken = worker->news.surface;
	worker->news.surface = surface;
	worker->news.surface_changed = true;
	worker->has_news = worker->has_report;
	uv_mutex_unlock(&worker->lock);
	surface_destroy(untaken);
	worker->notify(worker->data);
}

static void post_inspection(struct worker *worker)
{
	uv_mutex_lock(&worker->lock);
	worker->news.inspected = worker->inspection;
	worker->has_news = true;
	uv_mutex_unlock(&worker->lock);
	worker->notify(worker->data);
}

static void look_by(struct worker *worker, int64_t due_ns)
{
	if (due_ns < worker->looked_ns + LOOK_SPACING_NS)
		due_ns = worker->looked_ns + LOOK_SPACING_NS;
	if (due_ns < worker->due_ns)
		worker->due_ns = due_ns;
}

static void follow_orders(struct worker *worker)
{
	eventfd_t unused;

	eventfd_read(worker->bell, &unused);
	uv_mutex_lock(&worker->lock);
	struct orders orders = worker->orders;
	worker->orders.reconfigure = worker->orders.flush = false;
	worker->orders.lease = -1;
	uv_mutex_unlock(&worker->lock);

	if (orders.reconfigure)
		scanout_configure(&worker->scanout, &orders.settings);
	if (orders.lease >= 0)
		scanout_lend(&worker->scanout, orders.lease);
	if (orders.flush)
		scanout_flush(&worker->scanout);
	if (orders.reconfigure || orders.shown != worker->shown ||
	    orders.inspection != worker->inspection)
		look_by(worker, 0);
	worker->shown = orders.shown;
	worker->inspection = orders.inspection;
}

static void look(struct worker *worker)
{
	/* Only this thread writes `inspected`. */
	bool asked = worker->inspection != worker->news.inspected;
	bool may_change_card = worker->scanout.must_rescan || asked;

	worker->due_ns = scanout_look(&worker->scanout, worker->shown, asked);
	worker->looked_ns = (int64_t)uv_hrtime();
	if (may_change_card)
		hints_watch_card(&worker->hints, worker->scanout.report.card);
	if (asked)
		post_inspection(worker);
}

/* Returns whether to go on. */
static bool wait_for_work(struct worker *worker)
{
	struct pollfd sources[] = {
		{worker->cancel, POLLIN, 0},
		{worker->bell, POLLIN, 0},
		{worker->hints.plug_fd, POLLIN, 0},
		{worker->hints.use_fd, POLLIN, 0},
	};
	int64_t wait_ns = worker->due_ns - (int64_t)uv_hrtime();
	int timeout_ms = worker->due_ns == NEVER ? -1
			 : wait_ns <= 0          ? 0
						 : (int)(wait_ns / NS_PER_MS) + 1;

	poll(sources, sizeof sources / sizeof *sources, timeout_ms);
	if (sources[1].revents)
		follow_orders(worker);
	if (sources[2].revents && hints_read_plugs(&worker->hints))
		look_by(worker, scanout_hint(&worker->scanout, true));
	if (sources[3].revents) {
		hints_read_uses(&worker->hints);
		look_by(worker, scanout_hint(&worker->scanout, false));
	}
	return !sources[0].revents;
}

static void *run(void *data)
{
	static const struct scanout_listener listener = {post_report, post_surface};
	struct worker *worker = data;

	pthread_setname_np(pthread_self(), "oozed-display");
	hints_init(&worker->hints);
	scanout_init(&worker->scanout, &listener, worker, worker->cancel);
	follow_orders(worker);
	while (wait_for_work(worker))
		if ((int64_t)uv_hrtime() >= worker->due_ns)
			look(worker);
	scanout_finish(&worker->scanout);
	hints_finish(&worker->hints);
	return NULL;
}

static int start_thread(struct worker *worker)
{
	sigset_t all;
	sigset_t before;

	sigfillset(&all);
	pthread_sigmask(SIG_SETMASK, &all, &before);
	int error = pthread_create(&worker->thread, NULL, run, worker);
	pthread_sigmask(SIG_SETMASK, &before, NULL);
	return -error;
}

static void release(struct worker *worker)
{
	const int descriptors[] = {worker->bell, worker->cancel, worker->orders.lease};

	for (size_t i = 0; i < sizeof descriptors / sizeof *descriptors; i++)
		if (descriptors[i] >= 0)
			close(descriptors[i]);
	surface_destroy(worker->news.surface);
	uv_cond_destroy(&worker->started);
	uv_mutex_destroy(&worker->lock);
	free(worker);
}

int worker_create(const struct output_settings *settings, void (*notify)(void *data), void *data,
		  struct worker **created)
{
	struct worker *worker = memory_new(sizeof *worker);

	worker->notify = notify;
	worker->data = data;
	worker->orders = (struct orders){.settings = *settings, .reconfigure = true, .lease = -1};
	uv_mutex_init(&worker->lock);
	uv_cond_init(&worker->started);
	worker->bell = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
	worker->cancel = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);

	int error = worker->bell < 0 || worker->cancel < 0 ? -errno : start_thread(worker);
	if (error < 0)
		release(worker);
	else
		*created = worker;
	return error;
}

void worker_destroy(struct worker *worker)
{
	if (!worker)
		return;
	eventfd_write(worker->cancel, 1);
	pthread_join(worker->thread, NULL);
	release(worker);
}

void worker_await_start(struct worker *worker)
{
	uv_mutex_lock(&worker->lock);
	while (!worker->has_report &&
	       uv_cond_timedwait(&worker->started, &worker->lock, START_PATIENCE_NS) == 0)
		continue;
	uv_mutex_unlock(&worker->lock);
}

bool worker_take_news(struct worker *worker, struct news *news)
{
	uv_mutex_lock(&worker->lock);
	bool has_news = worker->has_news;
	if (has_news) {
		*news = worker->news;
		worker->news.surface = NULL;
		worker->news.surface_changed = worker->has_news = false;
	}
	uv_mutex_unlock(&worker->lock);
	return has_news;
}

static struct orders *begin_orders(struct worker *worker)
{
	uv_mutex_lock(&worker->lock);
	return &worker->orders;
}

static void send_orders(struct worker *worker)
{
	uv_mutex_unlock(&worker->lock);
	eventfd_write(worker->bell, 1);
}

void worker_configure(struct worker *worker, const struct output_settings *settings)
{
	struct orders *orders = begin_orders(worker);

	orders->settings = *settings;
	orders->reconfigure = true;
	send_orders(worker);
}

void worker_set_shown(struct worker *worker, bool shown)
{
	begin_orders(worker)->shown = shown;
	send_orders(worker);
}

void worker_flush(struct worker *worker)
{
	begin_orders(worker)->flush = true;
	send_orders(worker);
}

void worker_inspect(struct worker *worker, uint64_t serial, int lease)
{
	struct orders *orders = begin_orders(worker);
	int replaced = lease >= 0 ? orders->lease : -1;

	orders->inspection = serial;
	if (lease >= 0)
		orders->lease = lease;
	send_orders(worker);
	if (replaced >= 0)
		close(replaced);
}

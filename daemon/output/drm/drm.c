#include "daemon/output/drm/drm.h"

#include "daemon/output/drm/display-thread.h"
#include "daemon/output/painter.h"

#define UNSEEN_PERIOD_NS (NS_PER_SECOND / 10)

struct drm {
	struct backend backend;
	struct display_thread *thread; /* NULL until the settings first allow a device */
	struct painter painter;
	pixman_box32_t cells;                /* in which something is shown */
	LIST_HEAD(, inspection) inspections; /* the newest first */
	bool inspecting;
};

static void on_draw(void *data)
{
	struct backend *backend = data;

	backend->draw(backend);
}

static void on_flush(void *data)
{
	display_thread_flush(((struct drm *)data)->thread);
}

static void init(struct backend *backend)
{
	static const struct painter_listener listener = {on_draw, on_flush};

	painter_init(&((struct drm *)backend)->painter, backend->loop, &listener, backend);
	backend->report.reason = REASON_HEADLESS;
}

static void finish(struct backend *backend)
{
	struct drm *drm = (struct drm *)backend;

	painter_finish(&drm->painter);
	display_thread_destroy(drm->thread);
}

static void configure(struct backend *backend)
{
	struct drm *drm = (struct drm *)backend;
	const struct output_settings *settings = backend->settings;

	if (!backend->precedence && output_settings_use_devices(settings)) {
		if (!drm->thread)
			drm->thread = display_thread_create(backend->changed);
		if (!drm->thread)
			return;
		backend->precedence = PRECEDENCE_WAITING;
		backend->report = (struct report){
			.reason = REASON_PENDING,
			.layout = layout_make(settings, settings->width, settings->height),
		};
	}
	if (drm->thread)
		display_thread_configure(drm->thread, settings);
}

static void update_shown(struct drm *drm)
{
	pixman_box32_t cells =
		layout_find_cells(&drm->backend.report.layout, &drm->painter.covered);

	if (drm->thread && !box_equal(cells, drm->cells))
		display_thread_set_shown(drm->thread, cells);
	drm->cells = cells;
}

static void adopt_report(struct drm *drm, const struct report *report)
{
	enum reason reason = report->reason;
	bool unseen = reason != REASON_NONE && reason != REASON_IDLE && reason != REASON_PENDING &&
		      reason != REASON_OBSCURED && reason != REASON_SELF_REFRESH;
	bool screenless = reason == REASON_NO_DEVICE || reason == REASON_NO_PERMISSION ||
			  reason == REASON_NO_SCREEN;

	drm->backend.report = *report;
	drm->backend.precedence = reason == REASON_HEADLESS ? PRECEDENCE_NONE
				  : screenless              ? PRECEDENCE_WAITING
							    : PRECEDENCE_SCREEN;
	drm->painter.pacer.period_ns = unseen              ? UNSEEN_PERIOD_NS
				       : report->period_ns ? report->period_ns
							   : PACER_DEFAULT_PERIOD_NS;
	update_shown(drm);
}

/* One look answers all who wait, but tries only one lease, so that each lender has its result. */
static void begin_inspections(struct drm *drm)
{
	struct inspection *lender = NULL;

	if (drm->inspecting || LIST_EMPTY(&drm->inspections))
		return;
	for (struct inspection *at = LIST_FIRST(&drm->inspections); at; at = LIST_NEXT(at, link)) {
		at->begun = at->lease < 0;
		lender = at->begun ? lender : at;
	}
	drm->inspecting = true;
	display_thread_inspect(drm->thread, lender ? lender->lease : -1);
	if (lender) {
		lender->begun = true;
		lender->lease = -1;
	}
}

static void finish_inspections(struct drm *drm, int lend_error)
{
	for (struct inspection *at = LIST_FIRST(&drm->inspections), *next; at; at = next) {
		next = LIST_NEXT(at, link);
		if (!at->begun)
			continue;
		LIST_REMOVE(at, link);
		at->done = true;
		at->lend_error = lend_error;
		at->finished(at->data);
	}
	drm->inspecting = false;
	begin_inspections(drm);
}

static void dispatch(struct backend *backend)
{
	struct drm *drm = (struct drm *)backend;

	if (!drm->thread)
		return;
	struct display_news news = display_thread_take_news(drm->thread);
	if (news.surface_changed)
		painter_set_surface(&drm->painter, news.surface);
	if (news.report_changed)
		adopt_report(drm, &news.report);
	if (news.inspected)
		finish_inspections(drm, news.lend_error);
}

static void start(struct backend *backend)
{
	struct drm *drm = (struct drm *)backend;

	if (drm->thread)
		display_thread_await_report(drm->thread);
	dispatch(backend);
}

static void inspect(struct backend *backend, struct inspection *inspection)
{
	struct drm *drm = (struct drm *)backend;

	inspection->done = !drm->thread;
	if (inspection->done)
		return;
	LIST_INSERT_HEAD(&drm->inspections, inspection, link);
	begin_inspections(drm);
}

static void request_frame(struct backend *backend)
{
	painter_request_frame(&((struct drm *)backend)->painter);
}

static void present(struct backend *backend, const struct frame *frame)
{
	painter_present(&((struct drm *)backend)->painter, frame);
	update_shown((struct drm *)backend);
}

const struct backend_ops drm_backend = {
	.size = sizeof(struct drm),
	.init = init,
	.finish = finish,
	.configure = configure,
	.request_frame = request_frame,
	.present = present,
	.start = start,
	.dispatch = dispatch,
	.inspect = inspect,
};

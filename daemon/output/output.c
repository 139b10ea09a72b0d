#include "daemon/output/output.h"

#include <string.h>
#include <unistd.h>

#include "daemon/handle.h"
#include "daemon/log.h"
#include "daemon/output/painter.h"
#include "daemon/output/worker.h"
#include "protocol/limit.h"

#define DEFAULT_PERIOD_NS (NS_PER_SECOND / 60)
#define UNSEEN_PERIOD_NS (NS_PER_SECOND / 10)

struct output {
	struct output_listener listener;
	void *data;
	struct output_settings settings;
	struct worker *worker; /* NULL when headless */
	uv_async_t *doorbell;
	struct painter painter;
	struct report report;
	struct output_status status;
	bool shown;
	struct inspection *inspections;
	uint64_t inspection_serial;
};

static void on_draw(void *data)
{
	struct output *output = data;

	output->listener.frame(output->data);
}

static void on_flush(void *data)
{
	struct output *output = data;

	if (output->worker)
		worker_flush(output->worker);
}

static void ring(void *data)
{
	struct output *output = data;

	uv_async_send(output->doorbell);
}

static void log_change(const struct report *report)
{
	if (report->reason == REASON_NONE)
		log_info("display: visible through %s on %s, %dx%d", route_name(report->route),
			 *report->connector ? report->connector : report->framebuffer,
			 report->layout.width, report->layout.height);
	else if (report->reason != REASON_IDLE && report->reason != REASON_PENDING &&
		 report->reason != REASON_HEADLESS)
		log_info("display: not visible, because %s", reason_detail(report->reason));
}

static void update_shown(struct output *output)
{
	pixman_box32_t *crop = &output->report.layout.crop;
	pixman_region32_t *covered = &output->painter.covered;
	bool shown = !layout_is_empty(&output->report.layout) &&
		     pixman_region32_contains_rectangle(covered, crop) != PIXMAN_REGION_OUT;

	if (output->worker && shown != output->shown)
		worker_set_shown(output->worker, shown);
	output->shown = shown;
}

/* Returns whether the status has changed. */
static bool adopt_report(struct output *output, const struct report *report)
{
	bool changed = report->route != output->report.route ||
		       report->reason != output->report.reason ||
		       !layout_equal(&report->layout, &output->report.layout);
	bool unseen = report->reason != REASON_NONE && report->reason != REASON_HEADLESS &&
		      report->reason != REASON_IDLE && report->reason != REASON_PENDING;
	int64_t period_ns = report->period_ns ? report->period_ns : DEFAULT_PERIOD_NS;

	output->report = *report;
	output->painter.pacer.period_ns = unseen ? UNSEEN_PERIOD_NS : period_ns;
	output->status = (struct output_status){
		.kind = route_name(report->route),
		.visible = report->reason == REASON_NONE,
		.reason = reason_name(report->reason),
		.screen = report->layout.screen,
		.rotate = report->layout.rotate,
	};
	update_shown(output);
	if (changed)
		log_change(report);
	return changed;
}

static struct report report_without_display(const struct output *output)
{
	const struct output_settings *settings = &output->settings;

	return (struct report){
		.route = output->worker ? ROUTE_NONE : ROUTE_HEADLESS,
		.reason = output->worker ? REASON_PENDING : REASON_HEADLESS,
		.layout = layout_make(settings, settings->width, settings->height),
	};
}

static bool take_news(struct output *output, struct news *news)
{
	if (output->worker)
		return worker_take_news(output->worker, news);
	*news = (struct news){.report = report_without_display(output), .inspected = UINT64_MAX};
	return true;
}

static void finish_inspections(struct output *output, uint64_t inspected)
{
	for (struct inspection **link = &output->inspections; *link;) {
		struct inspection *inspection = *link;

		if (inspection->serial > inspected) {
			link = &inspection->next;
			continue;
		}
		*link = inspection->next;
		inspection->done = true;
		inspection->finished(inspection->data);
	}
}

static void on_doorbell(uv_async_t *doorbell)
{
	struct output *output = doorbell->data;
	struct news news;

	if (!take_news(output, &news))
		return;
	if (news.surface_changed)
		painter_set_surface(&output->painter, news.surface);
	if (adopt_report(output, &news.report))
		output->listener.changed(output->data);
	finish_inspections(output, news.inspected);
}

static int start_worker(struct output *output)
{
	if (output->worker || output->settings.kind == OUTPUT_HEADLESS)
		return 0;
	output->shown = false;
	return worker_create(&output->settings, ring, output, &output->worker);
}

static void take_first_news(struct output *output)
{
	struct news news = {.report = report_without_display(output)};

	if (output->worker) {
		worker_await_start(output->worker);
		worker_take_news(output->worker, &news);
	}
	painter_set_surface(&output->painter, news.surface);
	adopt_report(output, &news.report);
}

int output_create(uv_loop_t *loop, const struct output_settings *settings,
		  const struct output_listener *listener, void *data, struct output **created,
		  struct problem *problem)
{
	static const struct painter_listener painter_listener = {on_draw, on_flush};
	struct output *output = memory_new(sizeof *output);

	output->listener = *listener;
	output->data = data;
	output->settings = *settings;
	output->doorbell = memory_new(sizeof *output->doorbell);
	uv_async_init(loop, output->doorbell, on_doorbell);
	output->doorbell->data = output;
	painter_init(&output->painter, loop, &painter_listener, output);

	int error = start_worker(output);
	if (error < 0) {
		output_destroy(output);
		return problem_set(problem, -E2BIG, "cannot start the display's thread: %s",
				   strerror(-error));
	}
	take_first_news(output);
	*created = output;
	return 0;
}

void output_destroy(struct output *output)
{
	if (!output)
		return;
	painter_finish(&output->painter);
	worker_destroy(output->worker);
	handle_destroy(output->doorbell);
	free(output);
}

void output_configure(struct output *output, const struct output_settings *settings)
{
	output->settings = *settings;
	if (output->worker) {
		worker_configure(output->worker, settings);
		return;
	}
	int error = start_worker(output);
	if (error < 0)
		log_error("cannot start the display's thread: %s", strerror(-error));
	ring(output);
}

const struct output_status *output_status(const struct output *output)
{
	return &output->status;
}

const struct report *output_report(const struct output *output)
{
	return &output->report;
}

void output_request_frame(struct output *output)
{
	painter_request_frame(&output->painter);
}

void output_present(struct output *output, const struct frame *frame)
{
	painter_present(&output->painter, frame);
	update_shown(output);
}

void output_inspect(struct output *output, struct inspection *inspection, int lease)
{
	inspection->done = !output->worker;
	if (inspection->done) {
		if (lease >= 0)
			close(lease);
		return;
	}
	inspection->serial = ++output->inspection_serial;
	inspection->next = output->inspections;
	output->inspections = inspection;
	worker_inspect(output->worker, inspection->serial, lease);
}

void output_forget_inspection(struct output *output, struct inspection *inspection)
{
	struct inspection **link = &output->inspections;

	while (*link && *link != inspection)
		link = &(*link)->next;
	if (*link)
		*link = inspection->next;
}

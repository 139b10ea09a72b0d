/* `status`, and the two requests behind ooze_lend_display(). */
#include <stdlib.h>

#include "daemon/memory.h"
#include "daemon/output/drm/drm.h"
#include "daemon/output/output.h"
#include "daemon/requests/handlers.h"
#include "daemon/scene/timer/timers.h"
#include "daemon/store/store.h"

/* Well within the 5 s after which a client gives up. */
#define PATIENCE_NS (2 * NS_PER_SECOND)

typedef int answer_function(struct call *call, const struct report *report,
			    const struct inspection *inspection);

struct question {
	struct inspection inspection;
	const struct backend_ops *ops; /* whom it is put to; NULL for the active backend */
	struct backend *asked;
	answer_function *answer;
};

static void wake(void *call)
{
	call_wake(call);
}

static void inspect(struct call *call, struct question *question, int lease)
{
	question->inspection = (struct inspection){.finished = wake, .data = call, .lease = lease};
	question->asked = output_backend(call->output, question->ops);
	inspection_begin(&question->inspection, question->asked);
}

static int step(struct call *call, void *data)
{
	struct question *question = data;
	const struct backend *backend = output_backend(call->output, question->ops);

	/* The overlay has moved meanwhile, to a backend that has not looked yet. */
	if (question->inspection.done && backend != question->asked)
		inspect(call, question, -1);

	struct report report = backend->report;
	if (!question->inspection.done) {
		if (!call_timed_out(call))
			return CALL_WAIT;
		report.reason = REASON_PENDING;
	}
	return question->answer(call, &report, &question->inspection);
}

static void finish(void *data)
{
	struct question *question = data;

	inspection_end(&question->inspection);
	free(question);
}

static int ask(struct call *call, const struct backend_ops *ops, int lease, answer_function *answer)
{
	struct question *question = memory_new(sizeof *question);

	question->ops = ops;
	question->answer = answer;
	inspect(call, question, lease);
	if (!question->inspection.done)
		call_set_timeout(call, PATIENCE_NS);
	return call_continue(call, step, finish, question);
}

static void write_device(struct buffer *fields, const struct report *report)
{
	if (*report->card) {
		field_text(fields, "card", report->card);
		field_text(fields, "driver", report->driver);
		field_text(fields, "connector", report->connector);
		field_integer(fields, "planes", report->overlay_count);
		field_integer(fields, "plane", report->plane_id);
		field_text(fields, "authority", authority_name(report->authority));
	} else if (report->route == ROUTE_WAYLAND || report->route == ROUTE_X11) {
		field_text(fields, "connector", report->connector);
	}
	if (*report->framebuffer)
		field_text(fields, "framebuffer", report->framebuffer);
}

static void write_daemon(const struct call *call, struct buffer *fields)
{
	const struct services *services = call->services;

	frame_loop_flush(services->frame_loop);
	field_text(fields, "version", PACKAGE_VERSION);
	field_integer(fields, "frames", (int64_t)services->frame_loop->frames);
	field_text(fields, "clock", services->frame_loop->manual ? "manual" : "real");
	field_duration(fields, "uptime", call->scene->now_ns);
	field_text(fields, "storage", store_status(services->store));
	field_integer(fields, "memory", (int64_t)memory_used());
	field_integer(fields, "memory-budget", (int64_t)memory_budget());
	field_integer(fields, "timers", (int64_t)timers_table(call->scene)->count);
	field_integer(fields, "clients", (int64_t)services->client_count);
}

static int answer_status(struct call *call, const struct report *report,
			 const struct inspection *inspection)
{
	const struct screen *screen = &report->layout.screen;
	struct buffer *fields = call_ok(call);

	field_text(fields, "output", route_name(report->route));
	field_boolean(fields, "visible", report->reason == REASON_NONE);
	field_text(fields, "reason", reason_name(report->reason));
	field_integer(fields, "width", screen->width);
	field_integer(fields, "height", screen->height);
	field_integer(fields, "columns", screen->columns);
	field_integer(fields, "rows", screen->rows);
	field_integer(fields, "rotate", report->layout.rotate);
	write_device(fields, report);
	write_daemon(call, fields);
	field_text(fields, "drawing", frame_loop_status(call->services->frame_loop));
	field_integer(fields, "dropped", (int64_t)call->services->frame_loop->dropped);
	field_text(fields, "detail", reason_detail(report->reason));
	return 0;
}

int handle_status(struct call *call)
{
	return ask(call, NULL, -1, answer_status);
}

static int answer_objects(struct call *call, const struct report *report,
			  const struct inspection *inspection)
{
	bool hopeless = report->reason == REASON_HEADLESS || report->reason == REASON_NO_DEVICE ||
			report->reason == REASON_NO_PERMISSION ||
			report->reason == REASON_NO_PLANE || report->reason == REASON_COVERED ||
			report->route == ROUTE_PRIMARY;

	if (hopeless || !report->plane_id)
		return problem_set(&call->problem, hopeless ? -ENOENT : -EBUSY,
				   "there is no plane to lend: %s", reason_detail(report->reason));

	struct buffer *fields = call_ok(call);
	field_integer(fields, "card", report->card_number);
	field_integer(fields, "connector", report->connector_id);
	field_integer(fields, "crtc", report->crtc_id);
	field_integer(fields, "plane", report->plane_id);
	field_boolean(fields, "leased",
		      report->authority == AUTHORITY_LENT || report->authority == AUTHORITY_LEASED);
	return 0;
}

int handle_display_objects(struct call *call)
{
	return ask(call, &drm_backend, -1, answer_objects);
}

static int answer_lend(struct call *call, const struct report *report,
		       const struct inspection *inspection)
{
	if (!*report->card)
		return problem_set(&call->problem, -ENOENT, "the daemon has no card: %s",
				   reason_detail(report->reason));
	if (inspection->lease >= 0)
		return problem_set(&call->problem, -EBUSY, "the display is busy; lend it again");
	if (inspection->lend_error < 0)
		return problem_set(&call->problem, -EINVAL, "that is not a live lease of %s",
				   report->card);
	return 0;
}

int handle_display_lend(struct call *call)
{
	int lease = call_take_fd(call);

	return lease < 0 ? lease : ask(call, &drm_backend, lease, answer_lend);
}

/* `status`, `screen list`, and the two requests behind ooze_lend_display(). */
#include <stdlib.h>

#include "common/text.h"
#include "daemon/memory.h"
#include "daemon/output/drm/drm.h"
#include "daemon/output/output.h"
#include "daemon/requests/handlers.h"
#include "daemon/scene/timer/timers.h"
#include "daemon/store/store.h"

/* Well within the 5 s after which a client gives up. */
#define PATIENCE_NS (2 * NS_PER_SECOND)

/* One screen's part of a question. */
struct inquiry {
	struct screen_loop *screen;
	struct inspection inspection;
	struct backend *asked;
	struct report report; /* once it is time to answer */
};

struct question {
	const struct backend_ops *ops; /* whom it is put to; NULL for the active backend */
	int (*answer)(struct call *call, const struct inquiry *inquiry);
	struct inquiry inquiries[LIMIT_SCREENS];
	size_t count;
};

static void inspect(struct call *call, const struct question *question, struct inquiry *inquiry,
		    int lease)
{
	inquiry->inspection =
		(struct inspection){.finished = call_wake, .data = call, .lease = lease};
	inquiry->asked = output_backend(inquiry->screen->output, question->ops);
	inspection_begin(&inquiry->inspection, inquiry->asked);
}

static int step(struct call *call, void *data)
{
	struct question *question = data;
	int error = 0;

	for (size_t i = 0; i < question->count; i++) {
		struct inquiry *inquiry = &question->inquiries[i];
		const struct backend *backend =
			output_backend(inquiry->screen->output, question->ops);

		/* The overlay has moved meanwhile, to a backend that has not looked yet. */
		if (inquiry->inspection.done && backend != inquiry->asked)
			inspect(call, question, inquiry, -1);
		if (!inquiry->inspection.done && !call_timed_out(call))
			return CALL_WAIT;
		inquiry->report = backend->report;
		if (!inquiry->inspection.done)
			inquiry->report.reason = REASON_PENDING;
	}
	for (size_t i = 0; !error && i < question->count; i++)
		error = question->answer(call, &question->inquiries[i]);
	return error;
}

static void finish(void *data)
{
	struct question *question = data;

	for (size_t i = 0; i < question->count; i++)
		inspection_end(&question->inquiries[i].inspection);
	free(question);
}

/* A listing is about the screens that match, and any other request about the one that it names. */
static int ask(struct call *call, const struct backend_ops *ops, int lease,
	       int (*answer)(struct call *call, const struct inquiry *inquiry))
{
	struct question *question = memory_new(sizeof *question);

	question->ops = ops;
	question->answer = answer;
	FOR_EACH_SCREEN(screen, call->services->frame_loop) {
		const char *name = call->scene->screens[screen->index].name;

		if (call->request->spec->flags & FLAG_LISTING
			    ? !*name || !text_match(call_name(call), name)
			    : screen != call_screen(call))
			continue;

		struct inquiry *inquiry = &question->inquiries[question->count++];
		inquiry->screen = screen;
		inspect(call, question, inquiry, lease);
		if (!inquiry->inspection.done)
			call_set_timeout(call, PATIENCE_NS);
	}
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
	field_optional_text(fields, "framebuffer", report->framebuffer);
}

static void write_daemon(const struct call *call, struct buffer *fields)
{
	const struct services *services = call->services;

	field_text(fields, "version", PACKAGE_VERSION);
	field_integer(fields, "frames", (int64_t)services->frame_loop->screens[0].frames);
	field_text(fields, "clock", services->frame_loop->manual ? "manual" : "real");
	field_duration(fields, "uptime", call->scene->now_ns);
	field_text(fields, "storage", store_status(services->store));
	field_integer(fields, "memory", (int64_t)memory_used());
	field_integer(fields, "memory-budget", (int64_t)memory_budget());
	field_integer(fields, "timers", (int64_t)timers_table(call->scene)->count);
	field_integer(fields, "clients", (int64_t)services->client_count);
}

static void write_screen(struct buffer *fields, const struct report *report)
{
	const struct screen *screen = &report->layout.screen;

	field_text(fields, "output", route_name(report->route));
	field_boolean(fields, "visible", report->reason == REASON_NONE);
	field_text(fields, "reason", reason_name(report->reason));
	field_integer(fields, "width", screen->width);
	field_integer(fields, "height", screen->height);
	field_integer(fields, "columns", screen->columns);
	field_integer(fields, "rows", screen->rows);
	field_integer(fields, "rotate", report->layout.rotate);
	write_device(fields, report);
}

static void write_drawing(struct buffer *fields, const struct inquiry *inquiry)
{
	field_text(fields, "drawing", screen_loop_status(inquiry->screen));
	field_integer(fields, "dropped", (int64_t)inquiry->screen->dropped);
	field_text(fields, "detail", report_detail(&inquiry->report).message);
}

static int answer_status(struct call *call, const struct inquiry *inquiry)
{
	frame_loop_flush(call->services->frame_loop);

	struct buffer *fields = call_ok(call);
	write_screen(fields, &inquiry->report);
	write_daemon(call, fields);
	write_drawing(fields, inquiry);
	return 0;
}

static int answer_list(struct call *call, const struct inquiry *inquiry)
{
	const char *name = call->scene->screens[inquiry->screen->index].name;

	if (*name == '\0') /* a reload has removed it meanwhile */
		return 0;
	frame_loop_flush(call->services->frame_loop);

	struct buffer *fields = call_item(call);
	field_text(fields, "name", name);
	write_screen(fields, &inquiry->report);
	if (*inquiry->report.card)
		field_integer(fields, "order", inquiry->report.connector_order);
	field_integer(fields, "frames", (int64_t)inquiry->screen->frames);
	write_drawing(fields, inquiry);
	return 0;
}

int handle_screen_list(struct call *call)
{
	return ask(call, NULL, -1, answer_list);
}

int handle_status(struct call *call)
{
	return ask(call, NULL, -1, answer_status);
}

static int answer_objects(struct call *call, const struct inquiry *inquiry)
{
	const struct report *report = &inquiry->report;
	/* No program is to be touched for another screen before it has its picture up. */
	bool early = inquiry->screen->index > 0 &&
		     (report->route != ROUTE_PLANE || report->reason == REASON_NO_PROGRAM);
	bool hopeless = report->reason == REASON_HEADLESS || report->reason == REASON_NO_DEVICE ||
			report->reason == REASON_NO_PERMISSION ||
			report->reason == REASON_NO_PLANE || report->reason == REASON_COVERED ||
			report->route == ROUTE_PRIMARY;

	if (hopeless || early || !report->plane_id)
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

static int answer_lend(struct call *call, const struct inquiry *inquiry)
{
	const struct report *report = &inquiry->report;
	const struct inspection *inspection = &inquiry->inspection;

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

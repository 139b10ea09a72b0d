/*
 * Of the attached windows one is chosen, and it has the overlay while this backend is the active
 * one. The others stand by. All drawing and sending happens in on_tick(): when the chosen window
 * has answered its last frame, or at a slow pace of our own while nothing can be seen.
 */
#include "daemon/output/window/window.h"

#include <string.h>
#include <sys/param.h>
#include <unistd.h>

#include "daemon/handle.h"
#include "daemon/output/window/attachment.h"
#include "protocol/limit.h"

/* The least time from one tick to the next. */
#define AFTER_FRAME_MS 4      /* however fast a window answers */
#define AFTER_NO_CHANGE_MS 16 /* since no answer will set the pace */
#define UNSEEN_MS 100

struct windows {
	struct backend backend;
	LIST_HEAD(, attachment) attachments; /* the newest first */
	struct attachment *chosen;
	struct layout paint_layout; /* the chosen one's */
	LIST_HEAD(, inspection) inspections;

	struct frame frame; /* the last one presented */
	pixman_region32_t covered;
	bool frame_wanted;
	bool presented_late; /* after its tick: it is sent before the next is begun */
	uv_timer_t *timer;
	uint64_t next_tick_ms;
	bool ticking;
};

static bool allows_sessions(const struct output_settings *settings)
{
	return settings->kind == OUTPUT_AUTO || settings->kind == OUTPUT_WINDOW;
}

static enum reason reason_of(const struct attachment *attachment)
{
	static const enum reason reasons[WINDOW_VISIBILITY_COUNT] = {
		[WINDOW_VISIBLE] = REASON_NONE,        [WINDOW_HIDDEN] = REASON_WINDOW_HIDDEN,
		[WINDOW_NO_SCREEN] = REASON_NO_SCREEN, [WINDOW_SCREEN_OFF] = REASON_SCREEN_OFF,
		[WINDOW_BLOCKS_FLIPS] = REASON_NONE,
	};
	enum reason reason = reasons[attachment->state.visibility];

	return reason == REASON_NONE && attachment->stalled ? REASON_WINDOW_STALLED : reason;
}

/* A session that is not on the screen leaves the overlay to a plane, but never to a preview. */
static enum precedence precedence_of(const struct attachment *attachment)
{
	enum reason reason = reason_of(attachment);

	if (attachment->kind != WINDOW_PREVIEW &&
	    (reason == REASON_NONE || reason == REASON_SCREEN_OFF))
		return PRECEDENCE_SESSION;
	return PRECEDENCE_PREVIEW;
}

static int rank(const struct attachment *attachment, const struct output_settings *settings)
{
	bool session = attachment->kind != WINDOW_PREVIEW;

	if (attachment->state.width == 0 || (session && !allows_sessions(settings)))
		return 0;
	return 1 + 4 * session + 2 * (precedence_of(attachment) == PRECEDENCE_SESSION) +
	       (reason_of(attachment) == REASON_NONE);
}

/*
 * A session that turns its own picture knows how the monitor stands, and rotate= must not turn it
 * again. A preview is on another monitor altogether. crop= is for planes.
 */
static void lay_out(struct windows *windows, const struct attachment *attachment)
{
	const struct output_settings *configured = windows->backend.settings;
	const struct window_state *state = &attachment->state;
	struct output_settings settings = {.safe_area = configured->safe_area};
	bool sideways = state->rotate % 180 != 0;

	if (attachment->kind != WINDOW_PREVIEW && state->rotate == 0)
		settings.rotate = configured->rotate;
	windows->paint_layout = layout_make(&settings, state->width, state->height);
	if (attachment->kind != WINDOW_PREVIEW)
		settings.aspect = configured->aspect;
	settings.rotate += (int)state->rotate;
	windows->backend.report.layout =
		layout_make(&settings, sideways ? state->height : state->width,
			    sideways ? state->width : state->height);
}

static void choose(struct backend *backend)
{
	static const enum route routes[] = {ROUTE_WAYLAND, ROUTE_X11, ROUTE_PREVIEW};
	struct windows *windows = (struct windows *)backend;
	const struct output_settings *settings = backend->settings;
	struct attachment *chosen = NULL;
	struct attachment *attachment;

	LIST_FOREACH(attachment, &windows->attachments, link)
		if (rank(attachment, settings) > (chosen ? rank(chosen, settings) : 0))
			chosen = attachment;
	windows->chosen = chosen;
	uv_async_send(backend->changed);
	if (!chosen) {
		backend->precedence =
			settings->kind == OUTPUT_WINDOW ? PRECEDENCE_WAITING : PRECEDENCE_NONE;
		backend->report = (struct report){.reason = REASON_NO_WINDOW,
						  .layout = backend->report.layout};
		return;
	}
	backend->precedence = precedence_of(chosen);
	backend->report = (struct report){.route = routes[chosen->kind],
					  .reason = reason_of(chosen),
					  .has_pointer = chosen->state.has_pointer};
	backend->report.prefers_plane =
		chosen->kind == WINDOW_X11 && chosen->state.visibility == WINDOW_BLOCKS_FLIPS;
	memcpy(backend->report.connector, chosen->state.connector, sizeof(chosen->state.connector));
	lay_out(windows, chosen);
}

static void finish_inspections(struct windows *windows)
{
	for (struct inspection *inspection; (inspection = LIST_FIRST(&windows->inspections));) {
		LIST_REMOVE(inspection, link);
		inspection->done = true;
		inspection->finished(inspection->data);
	}
}

static void on_tick(uv_timer_t *timer);

static void schedule(struct windows *windows)
{
	uv_loop_t *loop = windows->backend.loop;

	if (windows->ticking)
		return;
	uv_update_time(loop);
	uv_timer_start(windows->timer, on_tick,
		       MAX(windows->next_tick_ms, uv_now(loop)) - uv_now(loop), 0);
}

static void on_tick(uv_timer_t *timer)
{
	struct windows *windows = timer->data;
	struct backend *backend = &windows->backend;
	struct attachment *shown = backend->active ? windows->chosen : NULL;
	bool seen = shown && backend->report.reason == REASON_NONE;
	bool can_send = !(seen && shown->busy);
	bool draws = windows->frame_wanted && can_send && !windows->presented_late;
	uint64_t rest_ms = draws ? AFTER_NO_CHANGE_MS : 0;
	struct attachment *attachment;

	LIST_FOREACH(attachment, &windows->attachments, link)
		attachment_set_layout(attachment,
				      attachment == shown ? &windows->paint_layout : NULL);
	if (!seen)
		finish_inspections(windows);
	if (draws) {
		windows->frame_wanted = false;
		windows->ticking = true;
		backend->draw(backend);
		windows->ticking = false;
	}
	LIST_FOREACH(attachment, &windows->attachments, link)
		if (attachment_send(attachment, &windows->frame,
				    attachment == shown && !LIST_EMPTY(&windows->inspections)))
			rest_ms = AFTER_FRAME_MS;
	windows->next_tick_ms = uv_now(backend->loop) + (draws && !seen ? UNSEEN_MS : rest_ms);
	if (can_send && windows->presented_late) {
		windows->presented_late = false;
		schedule(windows);
	}
}

static void on_changed(struct attachment *attachment)
{
	choose(attachment->data);
}

static void on_done(struct attachment *attachment)
{
	struct windows *windows = attachment->data;

	if (attachment == windows->chosen && windows->backend.report.reason == REASON_NONE)
		finish_inspections(windows);
	schedule(windows);
}

static void on_input(struct attachment *attachment, const struct window_message *message)
{
	struct windows *windows = attachment->data;
	const struct screen *screen = &windows->backend.report.layout.screen;
	const struct layout back = {.rotate = (360 - windows->paint_layout.rotate) % 360,
				    .width = screen->columns,
				    .height = screen->rows};
	struct session_pointer event = {.type = message->type};
	bool is_cursor = message->type == WINDOW_POINTER;

	if (attachment != windows->chosen || (is_cursor && !attachment->state.has_pointer))
		return;

	int x = is_cursor ? message->pointer.x : message->contact.x;
	int y = is_cursor ? message->pointer.y : message->contact.y;
	x = MIN(MAX(x, 0), attachment->state.width - 1);
	y = MIN(MAX(y, 0), attachment->state.height - 1);
	pixman_box32_t pixel = layout_turn_box(&back, (pixman_box32_t){x, y, x + 1, y + 1});
	event.x = (double)pixel.x1 * screen->width / screen->columns;
	event.y = (double)pixel.y1 * screen->height / screen->rows;
	if (is_cursor) {
		event.pressed = message->pointer.pressed;
		event.counts_as_input = attachment->trusted && attachment->kind == WINDOW_PREVIEW;
	} else if (message->type == WINDOW_CONTACT) {
		event.slot = message->contact.slot;
		event.phase = message->contact.phase;
		event.counts_as_input = event.phase == WINDOW_DOWN;
	} else {
		event.counts_as_input = true;
	}
	windows->backend.point(&windows->backend, &event);
}

static void on_lost(struct attachment *attachment)
{
	struct backend *backend = attachment->data;
	struct window_message cancel = {WINDOW_CONTACT, .contact.phase = WINDOW_CANCEL};

	for (; cancel.contact.slot < WINDOW_CONTACTS_MAX; cancel.contact.slot++)
		on_input(attachment, &cancel);
	LIST_REMOVE(attachment, link);
	attachment_destroy(attachment);
	choose(backend);
}

/* A preview gets all of its own input anyway. */
void window_set_input_region(struct backend *backend, pixman_region32_t *region)
{
	struct windows *windows = (struct windows *)backend;
	struct attachment *attachment;

	LIST_FOREACH(attachment, &windows->attachments, link) {
		pixman_region32_t turned;

		if (attachment == windows->chosen && attachment->kind != WINDOW_PREVIEW)
			layout_turn_region(&windows->paint_layout, region, &turned);
		else
			pixman_region32_init(&turned);
		attachment_set_input_region(attachment, &turned);
		pixman_region32_fini(&turned);
	}
}

int window_attach(struct backend *backend, enum window_kind kind, int socket, bool trusted,
		  struct problem *problem)
{
	static const struct attachment_listener listener = {on_changed, on_done, on_input, on_lost};
	struct windows *windows = (struct windows *)backend;
	struct attachment *attachment;
	int count = 0;
	int error = 0;

	LIST_FOREACH(attachment, &windows->attachments, link)
		count += attachment->trusted == trusted;
	if (kind != WINDOW_PREVIEW && !allows_sessions(backend->settings))
		error = problem_set(problem, -EACCES,
				    "the daemon takes a session's window only with output=auto or "
				    "output=window");
	else if (count == LIMIT_WINDOWS)
		error = problem_set(problem, -E2BIG, "%d windows are attached already", count);
	if (error) {
		close(socket);
		return error;
	}
	error = attachment_create(backend->loop, kind, socket, &listener, &attachment, problem);
	if (error)
		return error;
	attachment->data = windows;
	attachment->trusted = trusted;
	LIST_INSERT_HEAD(&windows->attachments, attachment, link);
	return 0;
}

static void init(struct backend *backend)
{
	struct windows *windows = (struct windows *)backend;

	windows->timer = handle_new_timer(backend->loop, windows);
	pixman_region32_init(&windows->covered);
}

static void finish(struct backend *backend)
{
	struct windows *windows = (struct windows *)backend;

	for (struct attachment *attachment; (attachment = LIST_FIRST(&windows->attachments));) {
		LIST_REMOVE(attachment, link);
		attachment_destroy(attachment);
	}
	handle_destroy(windows->timer);
	pixman_region32_fini(&windows->covered);
}

/* When a window goes the screen keeps its size, until the settings are read again. */
static void configure(struct backend *backend)
{
	const struct output_settings *settings = backend->settings;

	backend->report.layout = layout_make(settings, settings->width, settings->height);
	choose(backend);
}

static void request_frame(struct backend *backend)
{
	struct windows *windows = (struct windows *)backend;

	windows->frame_wanted = true;
	schedule(windows);
}

static void present(struct backend *backend, const struct frame *frame)
{
	struct windows *windows = (struct windows *)backend;
	struct attachment *attachment;

	pixman_region32_copy(&windows->covered, (pixman_region32_t *)frame->covered);
	windows->presented_late = !windows->ticking;
	windows->frame = *frame;
	windows->frame.covered = &windows->covered;
	windows->frame.damage = NULL;
	LIST_FOREACH(attachment, &windows->attachments, link)
		attachment_add_damage(attachment, frame->damage);
	schedule(windows);
}

/* By the tick, output.c has chosen the active backend. */
static void dispatch(struct backend *backend)
{
	struct windows *windows = (struct windows *)backend;

	windows->next_tick_ms = MIN(windows->next_tick_ms, uv_now(backend->loop) + AFTER_FRAME_MS);
	schedule(windows);
}

/* A still picture sends no frames, so only a probe shows that the session still draws it. */
static void inspect(struct backend *backend, struct inspection *inspection)
{
	struct windows *windows = (struct windows *)backend;

	inspection->done = backend->report.reason != REASON_NONE;
	if (inspection->done)
		return;
	LIST_INSERT_HEAD(&windows->inspections, inspection, link);
	schedule(windows);
}

const struct backend_ops window_backend = {
	.size = sizeof(struct windows),
	.init = init,
	.finish = finish,
	.configure = configure,
	.request_frame = request_frame,
	.present = present,
	.dispatch = dispatch,
	.inspect = inspect,
};

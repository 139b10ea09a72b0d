#include "daemon/output/output.h"

#include <string.h>
#include <unistd.h>

#include "common/array.h"
#include "daemon/handle.h"
#include "daemon/log.h"
#include "daemon/output/drm/drm.h"
#include "daemon/output/headless.h"
#include "daemon/output/window/window.h"

static const struct backend_ops *const backends[] = {
	&window_backend,
	&drm_backend,
	&headless_backend,
};

struct output {
	struct output_listener listener;
	void *data;
	struct output_settings settings;
	uv_async_t *changed;
	struct backend *backends[ARRAY_LENGTH(backends)];
	struct backend *active;
	struct backend *session;        /* a window that has given way to the plane, or NULL */
	struct inspection plane_search; /* made when a window begins to prefer a plane */
	bool plane_wanted;
	bool has_presented; /* to the active backend */
	struct report told; /* what the listener knows */
};

static struct backend *highest(const struct output *output)
{
	struct backend *best = output->backends[0];

	for (size_t i = 1; i < ARRAY_LENGTH(backends); i++)
		if (output->backends[i]->precedence > best->precedence)
			best = output->backends[i];
	return best;
}

/* It must have a lease, and show the same picture: the plane knows nothing of xrandr. */
static bool can_replace(const struct report *plane, const struct report *window)
{
	bool ready = plane->authority != AUTHORITY_NONE &&
		     (plane->reason == REASON_IDLE || plane->reason == REASON_PENDING);

	return window->prefers_plane && plane->route == ROUTE_PLANE &&
	       (ready || plane->reason == REASON_NONE) &&
	       plane->layout.rotate == window->layout.rotate &&
	       plane->layout.screen.columns == window->layout.screen.columns &&
	       plane->layout.screen.rows == window->layout.screen.rows;
}

struct backend *output_backend(const struct output *output, const struct backend_ops *ops)
{
	struct backend *best = highest(output);

	for (size_t i = 0; i < ARRAY_LENGTH(backends); i++)
		if (ops ? backends[i] == ops
			: can_replace(&output->backends[i]->report, &best->report))
			return output->backends[i];
	return best;
}

static void draw(struct backend *backend)
{
	struct output *output = backend->changed->data;

	if (backend == output->active)
		output->listener.frame(output->data);
}

static void point(struct backend *backend, const struct session_pointer *pointer)
{
	struct output *output = backend->changed->data;

	if (backend == output->active || backend == output->session)
		output->listener.pointer(output->data, pointer);
}

static void read_blank(const struct frame *frame, pixman_box32_t box, uint32_t *out,
		       ptrdiff_t stride)
{
	for (int y = box.y1; y < box.y2; y++, out += stride)
		memset(out, 0, (size_t)(box.x2 - box.x1) * sizeof *out);
}

static void present_whole(struct backend *backend, struct frame frame)
{
	pixman_region32_t all;

	pixman_region32_init_rect(&all, 0, 0, (unsigned)frame.columns, (unsigned)frame.rows);
	frame.damage = &all;
	backend->ops->present(backend, &frame);
}

static void hand_over(struct output *output, struct backend *next)
{
	const struct screen *screen = &output->active->report.layout.screen;
	pixman_region32_t nothing;

	pixman_region32_init(&nothing);
	present_whole(output->active, (struct frame){.columns = screen->columns,
						     .rows = screen->rows,
						     .covered = &nothing,
						     .read = read_blank});
	output->active->active = false;
	output->active = next;
	next->active = true;
	output->has_presented = false;
	output_request_frame(output);
}

static void log_change(const char *name, const struct report *report)
{
	const char *noun = *name ? "screen " : "display";

	if (report->reason == REASON_NONE)
		log_info("%s%s: visible through %s on %s, %dx%d", noun, name,
			 route_name(report->route),
			 report->route == ROUTE_PREVIEW ? "a desktop"
			 : *report->connector           ? report->connector
							: report->framebuffer,
			 report->layout.width, report->layout.height);
	else if (report->reason != REASON_IDLE && report->reason != REASON_PENDING &&
		 report->reason != REASON_HEADLESS)
		log_info("%s%s: not visible, because %s", noun, name,
			 report_detail(report).message);
}

/* Returns whether the status has changed. */
static bool update_status(struct output *output)
{
	const struct report *report = &output->active->report;
	bool has_pointer = (output->session ?: output->active)->report.has_pointer;

	if (report->route == output->told.route && report->reason == output->told.reason &&
	    has_pointer == output->told.has_pointer &&
	    layout_equal(&report->layout, &output->told.layout))
		return false;
	output->told = *report;
	output->told.has_pointer = has_pointer;
	log_change(output->settings.name, report);
	return true;
}

static void on_plane_searched(void *data)
{
	if (output_backend(data, NULL)->report.prefers_plane)
		log_info(
			"display: X11 has no compositing manager, so a game beneath the window may "
			"tear; a plane avoids that: oozectl run -- startx");
}

/* With nothing to show, the plane's backend would neither look at the card nor ask for a lease. */
static void search_for_plane(struct output *output)
{
	bool wanted = highest(output)->report.prefers_plane;

	if (wanted && !output->plane_wanted && output->plane_search.done) {
		output->plane_search = (struct inspection){
			.finished = on_plane_searched, .data = output, .lease = -1};
		inspection_begin(&output->plane_search, output_backend(output, &drm_backend));
	}
	output->plane_wanted = wanted;
}

static void on_changed(uv_async_t *changed)
{
	struct output *output = changed->data;

	for (size_t i = 0; i < ARRAY_LENGTH(backends); i++)
		if (backends[i]->dispatch)
			backends[i]->dispatch(output->backends[i]);
	search_for_plane(output);

	struct backend *next = output_backend(output, NULL);
	output->session = next == highest(output) ? NULL : highest(output);
	if (next != output->active)
		hand_over(output, next);
	if (update_status(output))
		output->listener.changed(output->data);
}

struct output *output_create(uv_loop_t *loop, const struct output_settings *settings, bool wait,
			     const struct output_listener *listener, void *data)
{
	struct output *output = memory_new(sizeof *output);

	*output = (struct output){.listener = *listener, .data = data, .settings = *settings};
	output->plane_search.done = true;
	output->changed = memory_new(sizeof *output->changed);
	uv_async_init(loop, output->changed, on_changed);
	output->changed->data = output;
	for (size_t i = 0; i < ARRAY_LENGTH(backends); i++) {
		struct backend *backend = output->backends[i] = memory_new(backends[i]->size);

		*backend = (struct backend){.ops = backends[i],
					    .loop = loop,
					    .settings = &output->settings,
					    .changed = output->changed,
					    .draw = draw,
					    .point = point};
		backend->ops->init(backend);
		backend->ops->configure(backend);
		if (wait && backend->ops->start)
			backend->ops->start(backend);
	}
	output->active = output_backend(output, NULL);
	output->active->active = true;
	output->has_presented = true; /* a new backend shows nothing, so it needs no whole frame */
	update_status(output);
	return output;
}

void output_destroy(struct output *output)
{
	if (!output)
		return;
	for (size_t i = 0; i < ARRAY_LENGTH(backends); i++) {
		backends[i]->finish(output->backends[i]);
		free(output->backends[i]);
	}
	handle_destroy(output->changed);
	free(output);
}

void output_configure(struct output *output, const struct output_settings *settings)
{
	output->settings = *settings;
	for (size_t i = 0; i < ARRAY_LENGTH(backends); i++)
		backends[i]->configure(output->backends[i]);
	uv_async_send(output->changed);
}

const struct report *output_status(const struct output *output)
{
	return &output->told;
}

void output_request_frame(struct output *output)
{
	output->active->ops->request_frame(output->active);
}

void output_present(struct output *output, const struct frame *frame)
{
	if (output->has_presented)
		output->active->ops->present(output->active, frame);
	else
		present_whole(output->active, *frame);
	output->has_presented = true;
}

void inspection_begin(struct inspection *inspection, struct backend *backend)
{
	if (backend->ops->inspect)
		backend->ops->inspect(backend, inspection);
	else
		inspection->done = true;
}

void inspection_end(struct inspection *inspection)
{
	if (!inspection->done)
		LIST_REMOVE(inspection, link);
	if (inspection->lease >= 0)
		close(inspection->lease);
}

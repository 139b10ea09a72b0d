/* `snapshot`, whose pixels another thread paints straight into the reply. */
#include "daemon/render/snapshot.h"

#include <stdlib.h>

#include "daemon/memory.h"
#include "daemon/requests/handlers.h"
#include "daemon/scene/image.h"
#include "daemon/scene/sight/cone.h"

/* On the real clock, a cone that turns on a huge map, or ever new words, may never be caught up. */
#define CATCH_UP_NS (3 * NS_PER_SECOND)
#define POLL_NS (2 * NS_PER_MS)

struct snapshot_request {
	struct screen_loop *screen;
	struct scene seen; /* as of the last sketch */
	struct snapshot *snapshot;
	int64_t deadline_ns;
	size_t size; /* 0 until it is being painted, into the reply */
};

static int try_again(struct call *call, int64_t after_ns)
{
	call_set_timeout(call, after_ns);
	return CALL_WAIT;
}

static int refuse_snapshot(struct call *call, const struct snapshot_request *request)
{
	return problem_set(&call->problem, -E2BIG,
			   "there is no room for a snapshot of %dx%d; raise [limits] memory",
			   request->seen.screen.width, request->seen.screen.height);
}

static int end_snapshot(struct call *call, struct snapshot_request *request, int64_t patience_ns)
{
	int error = snapshot_wait(request->snapshot, patience_ns);

	if (error)
		return error == -EAGAIN ? try_again(call, POLL_NS) : refuse_snapshot(call, request);
	buffer_grow(call->reply, request->size);
	return 0;
}

static int paint_snapshot(struct call *call, struct snapshot_request *request)
{
	const struct screen *screen = &request->seen.screen;
	size_t size = image_bytes((struct dimensions){screen->width, screen->height});

	if (!memory_fits(call_memory_use(call, MEMORY_BULK), size + snapshot_working_bytes(screen)))
		return refuse_snapshot(call, request);

	struct buffer *reply = call_ok(call);
	field_integer(reply, "width", screen->width);
	field_integer(reply, "height", screen->height);
	field_integer(reply, "bytes", (int64_t)size);
	buffer_append_text(reply, "\n");
	call->line_open = false;

	char *rgba = buffer_reserve(reply, size);
	if (!rgba)
		return refuse_snapshot(call, request);
	request->size = size;
	snapshot_paint(request->snapshot, (uint8_t *)rgba);
	return end_snapshot(call, request, POLL_NS);
}

static int step_snapshot(struct call *call, void *data)
{
	struct snapshot_request *request = data;
	struct renderer *renderer = request->screen->renderer;
	int64_t start_ns = clock_now_ns();
	bool patient = start_ns < request->deadline_ns;

	if (request->size)
		return end_snapshot(call, request, 0);
	if (!request->snapshot)
		request->snapshot = snapshot_create(renderer);
	if (!request->snapshot || renderer_is_loading_fonts(renderer)) {
		if (request->deadline_ns != NEVER)
			request->deadline_ns = start_ns + CATCH_UP_NS;
		return try_again(call, 2 * POLL_NS);
	}
	if (!sight_catch_up(call->scene) && patient)
		return CALL_AGAIN;
	request->seen = scene_seen_on(call->scene, request->screen->index);
	if (!snapshot_sketch(request->snapshot, &request->seen) && patient)
		return try_again(call, POLL_NS + 2 * (clock_now_ns() - start_ns));
	return paint_snapshot(call, request);
}

static void finish_snapshot(void *data)
{
	struct snapshot_request *request = data;

	snapshot_destroy(request->snapshot);
	free(request);
}

int handle_snapshot(struct call *call)
{
	struct snapshot_request *request = memory_new(sizeof(*request));

	request->screen = call_screen(call);
	request->deadline_ns =
		call->services->frame_loop->manual ? NEVER : clock_now_ns() + CATCH_UP_NS;
	return call_continue(call, step_snapshot, finish_snapshot, request);
}

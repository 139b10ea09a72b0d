/* The requests on the scene as a whole, and on its clock. */
#include "daemon/scene/image.h"
#include "daemon/scene/sight/cone.h"
#include "daemon/server/requests/handlers.h"

int handle_clear(struct call *call)
{
	scene_clear(call->scene, call->request->arguments[0].text);
	return 0;
}

static int step_snapshot(struct call *call, void *data)
{
	const struct screen *screen = &call->scene->screen;
	size_t size = image_bytes((struct dimensions){screen->width, screen->height});

	if (!sight_catch_up(call->scene) && !call_timed_out(call))
		return CALL_AGAIN;
	if (renderer_is_loading_fonts(call->services->frame_loop->renderer)) {
		call_set_timeout(call, 5 * NS_PER_MS);
		return CALL_WAIT;
	}

	struct buffer *reply = call_ok(call);
	field_integer(reply, "width", screen->width);
	field_integer(reply, "height", screen->height);
	field_integer(reply, "bytes", (int64_t)size);
	buffer_append_text(reply, "\n");
	call->line_open = false;

	char *rgba = buffer_reserve(reply, size);
	if (!rgba)
		return problem_set(&call->problem, -ENOMEM, "there is no memory for a snapshot");
	renderer_snapshot(call->services->frame_loop->renderer, call->scene, (uint8_t *)rgba);
	buffer_grow(reply, size);
	return 0;
}

int handle_snapshot(struct call *call)
{
	/* On the real clock, a cone that turns on a huge map may never be wholly caught up. */
	if (!call->services->frame_loop->manual)
		call_set_timeout(call, 3 * NS_PER_SECOND);
	return call_continue(call, step_snapshot, NULL, NULL);
}

/* By the `ok`, the new time's events are sent and its frame is drawn. */
static int step_clock(struct call *call, void *data)
{
	if (!sight_catch_up(call->scene))
		return CALL_AGAIN;
	frame_loop_flush(call->services->frame_loop);
	return 0;
}

static int move_clock(struct call *call, int64_t duration_ns, int steps)
{
	int error = frame_loop_move_clock(call->services->frame_loop, duration_ns, steps,
					  &call->problem);

	return error ? error : call_continue(call, step_clock, NULL, NULL);
}

int handle_clock_advance(struct call *call)
{
	return move_clock(call, call->request->arguments[0].duration_ns, 0);
}

int handle_clock_step(struct call *call)
{
	return move_clock(call, 0,
			  call->request->argument_count > 0 ? call->request->arguments[0].integer
							    : 1);
}

/* The requests on the scene as a whole, and on its clock. */
#include "daemon/requests/handlers.h"
#include "daemon/scene/sight/cone.h"

int handle_clear(struct call *call)
{
	scene_clear(call->scene, call->request->arguments[0].text);
	return 0;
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

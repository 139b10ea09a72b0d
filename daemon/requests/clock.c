/* The requests on the manual clock. By the `ok`, rules have fired and the new frame is drawn. */
#include <stdlib.h>
#include <sys/param.h>

#include "daemon/config/settings.h"
#include "daemon/memory.h"
#include "daemon/requests/handlers.h"
#include "daemon/rules/rules.h"
#include "daemon/scene/sight/cone.h"
#include "daemon/store/date.h"

/* The clock stops at each event, so that rules act at the right time; but only so often. */
#define STOPS_MAX 10000

struct journey {
	int64_t left_ns;
	int stops_left;
};

static int step_clock(struct call *call, void *data)
{
	struct frame_loop *frame_loop = call->services->frame_loop;
	struct journey *journey = data;

	if (!sight_catch_up(call->scene))
		return CALL_AGAIN;
	if (rules_are_pending(call->services->rules)) {
		call_set_timeout(call, NS_PER_MS);
		return CALL_WAIT;
	}
	if (journey->left_ns == 0) {
		frame_loop_flush(frame_loop);
		return 0;
	}

	int64_t leg_ns = journey->left_ns;
	if (journey->stops_left-- > 0)
		leg_ns = MIN(leg_ns, MAX(scene_next_wake_ns(call->scene) - call->scene->now_ns, 1));
	journey->left_ns -= leg_ns;
	return frame_loop_move_clock(frame_loop, leg_ns, 0, &call->problem) ? call->problem.error
									    : CALL_AGAIN;
}

/* Rules that are on their way act before the time moves. */
static int move_clock(struct call *call, int64_t duration_ns, int steps)
{
	struct frame_loop *frame_loop = call->services->frame_loop;
	struct journey journey = {call->services->settings->rules.count ? duration_ns : 0,
				  STOPS_MAX};

	frame_loop_flush(frame_loop); /* a fade starts with the first frame that shows it */
	if (frame_loop_move_clock(frame_loop, duration_ns - journey.left_ns, steps, &call->problem))
		return call->problem.error;
	return call_continue(call, step_clock, free, memory_copy(&journey, sizeof(journey)));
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

int handle_clock_date(struct call *call)
{
	time_t now = (time_t)(scene_date_ns(call->scene) / NS_PER_SECOND);
	int64_t date_ns;

	if (date_parse_moment(call->request->arguments[0].text, now, &date_ns, &call->problem))
		return -EINVAL;
	if (call->services->frame_loop->manual)
		frame_loop_set_date(call->services->frame_loop, date_ns);
	return move_clock(call, 0, 0);
}

/* The requests on timers. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "daemon/memory.h"
#include "daemon/scene/timer/timers.h"
#include "daemon/server/requests/handlers.h"

/* To a millionth, but 0 only at the very start and 1 only at zero. */
static void write_progress(struct buffer *fields, double progress)
{
	int64_t millionths = llround(progress * 1e6);
	unsigned decimals = 6;

	if (millionths == 0 && progress > 0)
		millionths = 1;
	if (millionths == 1000000 && progress < 1)
		millionths--;
	for (; decimals > 3 && millionths % 10 == 0; decimals--)
		millionths /= 10;
	field_key(fields, "progress");
	number_format_fixed(fields, millionths, decimals);
}

static void describe(struct buffer *fields, const struct scene *scene, const void *object)
{
	const struct timer *timer = object;
	struct timer_view view = timer_view(timer, scene->now_ns);

	field_text(fields, "name", timer->object.name);
	field_text(fields, "state", timer_state_name(view.state));
	field_duration(fields, "remaining", view.remaining_ns);
	field_duration(fields, "duration", view.duration_ns);
	write_progress(fields, view.progress);
	field_text(fields, "text", view.text);
	field_integer(fields, "charges", view.charges);
	field_boolean(fields, "shown", view.shown);
	field_boolean(fields, "persist", timer->options.persist);
	field_integer(fields, "holds", timer->holds);
	if (view.label[0])
		field_text(fields, "label", view.label);
}

int handle_timer_start(struct call *call)
{
	return timers_start(call->scene, call_name(call), call->request->arguments[1].duration_ns,
			    &call->request->options, call->client, &call->problem);
}

int handle_timer_add(struct call *call)
{
	const struct value *once = options_get(&call->request->options, ADD_OPTION_ONCE);
	struct addition addition = {
		.amount_ns = call->request->arguments[1].duration_ns,
		.once = once ? once->text : NULL,
	};

	int error = timers_add(call->scene, call_name(call), &addition, &call->problem);
	if (error)
		return error;
	field_duration(call_ok(call), "added", addition.added_ns);
	if (addition.repeated)
		field_boolean(call_ok(call), "repeated", true);
	return 0;
}

int handle_timer_set(struct call *call)
{
	return timers_set(call->scene, call_name(call), &call->request->options, call->client,
			  &call->problem);
}

int handle_timer_pause(struct call *call)
{
	return timers_pause(call->scene, call_name(call), true, &call->problem);
}

int handle_timer_resume(struct call *call)
{
	return timers_pause(call->scene, call_name(call), false, &call->problem);
}

int handle_timer_cancel(struct call *call)
{
	return timers_cancel(call->scene, call_name(call), &call->problem);
}

int handle_timer_get(struct call *call)
{
	return call_get(call, timers_table(call->scene), describe);
}

int handle_timer_list(struct call *call)
{
	return call_list(call, timers_table(call->scene), describe);
}

int handle_timer_hold(struct call *call)
{
	frame_loop_invalidate(call->services->frame_loop);
	return timers_hold(call->scene, call_name(call), call->client, &call->problem);
}

int handle_timer_release(struct call *call)
{
	frame_loop_invalidate(call->services->frame_loop);
	return timers_release(call->scene, call_name(call), call->client, &call->problem);
}

int handle_activity(struct call *call)
{
	timers_activity(call->scene);
	return 0;
}

struct wait {
	struct call *call;
	const char *name;
	enum timer_state until;
	bool reached;
	bool cancelled;
};

static void tell_wait(void *data, const struct scene_event *event)
{
	struct wait *wait = data;

	if (wait->reached || wait->cancelled || strcmp(wait->name, event->name) != 0)
		return;
	wait->reached =
		strcmp(event->type,
		       wait->until == TIMER_EXPIRED ? "timer.expired" : TIMER_EVENT_RUNNING) == 0;
	wait->cancelled = strcmp(event->type, "timer.cancelled") == 0;
	call_wake(wait->call);
}

static int step_wait(struct call *call, void *data)
{
	const struct wait *wait = data;
	const struct timer *timer = object_table_find(timers_table(call->scene), wait->name);

	if (wait->cancelled || (!timer && !wait->reached))
		return problem_set(&call->problem, -ENOENT, "the timer '%s' was cancelled",
				   wait->name);
	if (wait->reached || timer_state(timer) == wait->until) {
		if (timer)
			describe(call_ok(call), call->scene, timer);
		else
			field_text(call_ok(call), "name", wait->name);
		return 0;
	}
	if (call_timed_out(call))
		return problem_set(&call->problem, -ETIME, "the timer '%s' is still %s", wait->name,
				   timer_state_name(timer_state(timer)));
	if (!call->connection->gone)
		return CALL_WAIT;

	/* The requests behind the wait were meant for after it. */
	connection_abandon(call->connection);
	return problem_set(&call->problem, -ETIME, "the client has gone");
}

static void finish_wait(void *data)
{
	struct wait *wait = data;

	wait->call->subscription->waiter = NULL;
	free(wait);
}

int handle_timer_wait(struct call *call)
{
	const char *name = call->request->arguments[0].text;
	const struct value *until = options_get(&call->request->options, WAIT_OPTION_UNTIL);
	const struct value *timeout = options_get(&call->request->options, WAIT_OPTION_TIMEOUT);

	if (!object_table_require(timers_table(call->scene), name, &call->problem))
		return -ENOENT;

	struct wait *wait = memory_new(sizeof(*wait));
	wait->call = call;
	wait->name = name;
	wait->until = until && until->choice == UNTIL_RUNNING ? TIMER_RUNNING : TIMER_EXPIRED;
	call->subscription->waiter = tell_wait;
	call->subscription->waiter_data = wait;
	subscription_join(call->subscription, &call->services->subscriptions);
	if (timeout)
		call_set_timeout(call, timeout->duration_ns);
	return call_continue(call, step_wait, finish_wait, wait);
}

/* The requests on timers. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "common/text.h"
#include "daemon/config/settings.h"
#include "daemon/config/timer-length.h"
#include "daemon/memory.h"
#include "daemon/requests/handlers.h"
#include "daemon/scene/timer/commands.h"
#include "daemon/scene/timer/holds.h"
#include "daemon/scene/widget/panels.h"
#include "daemon/scene/widget/presence.h"
#include "daemon/store/decimal.h"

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
	const char *advice = NULL;

	field_text(fields, "name", timer->object.name);
	field_text(fields, "state", timer_state_name(view.state));
	field_duration(fields, "remaining", view.remaining_ns);
	field_duration(fields, "duration", view.duration_ns);
	write_progress(fields, view.whole_progress);
	field_text(fields, "text", view.text);
	field_integer(fields, "charges", view.charges);
	field_boolean(fields, "shown", view.shown && presence_timer_is_on(scene, timer, &advice));
	field_boolean(fields, "persist", timer->options.persist);
	field_integer(fields, "holds", timer->holds);
	field_boolean(fields, "protected", timer->options.protected);
	field_boolean(fields, "metered", timer->options.metered);
	field_boolean(fields, "free", timer->options.free_play);
	field_integer(fields, "runs", timer->runs);
	field_boolean(fields, "halted", timer->paused);
	field_boolean(fields, "failing", timers_is_failing(scene, timer->object.name));
	if (styles_find(&timers_of(scene)->sections, timer->object.name))
		field_boolean(fields, "configured", true);
	if (timer->usage.kind == USAGE_RUN && timer->usage.tag[0])
		field_text(fields, "tag", timer->usage.tag);
	if (timer->options.up)
		field_duration(fields, "elapsed", view.elapsed_ns);
	if (timer->options.overtime)
		field_duration(fields, "over", view.over_ns);
	field_optional_text(fields, "label", view.label);
	if (advice)
		field_text(fields, "reason", advice);
}

/* Call before a request that may take stored time away, and report_wipe() with its result. */
static void watch_for_wipe(struct call *call)
{
	timers_of(call->scene)->wiped_ns = 0;
}

static int report_wipe(struct call *call, int error)
{
	int64_t wiped_ns = timers_of(call->scene)->wiped_ns;

	if (!error && wiped_ns > 0)
		field_duration(call_ok(call), "wiped", wiped_ns);
	return error;
}

int handle_timer_start(struct call *call)
{
	if (panels_check(call->scene, NULL, &call->request->options, &call->problem))
		return call->problem.error;
	watch_for_wipe(call);
	return report_wipe(call,
			   timers_start_for(call->scene, call_name(call),
					    &call->request->arguments[1], &call->request->options,
					    call->caller->connection, &call->problem));
}

int handle_timer_use(struct call *call)
{
	int charges = timers_use(call->scene, call_name(call), &call->problem);

	if (charges < 0)
		return charges;
	field_integer(call_ok(call), "charges", charges);
	return 0;
}

/* Writes it with a point, and as many places as it was given. A button's coin is in the box
 * already. */
static int read_value(struct call *call, const struct value *value, struct buffer *text)
{
	const char *currency =
		call->caller->connection ? call->services->settings->books.currency : "";
	struct decimal decimal;

	if (!value)
		return 0;
	if (decimal_parse_money(value->text, currency, &decimal, &call->problem))
		return -EINVAL;
	decimal_format(decimal, text);
	memory_check(text->failed ? NULL : text->data);
	return 0;
}

int handle_timer_add(struct call *call)
{
	const struct options *options = &call->request->options;
	const struct value *once = options_get(options, ADD_OPTION_ONCE);
	struct buffer value = {0};

	if (read_value(call, options_get(options, ADD_OPTION_VALUE), &value))
		return -EINVAL;

	struct addition addition = {
		.amount_ns = call->request->arguments[1].duration_ns,
		.once = once ? once->text : NULL,
		.value = value.data,
		.force = options_flag(options, ADD_OPTION_FORCE),
	};
	int error = timers_add(call->scene, call_name(call), &addition, &call->problem);
	buffer_finish(&value);
	if (error)
		return error;
	field_duration(call_ok(call), "added", addition.added_ns);
	if (addition.repeated)
		field_boolean(call_ok(call), "repeated", true);
	return 0;
}

int handle_timer_set(struct call *call)
{
	if (panels_check(call->scene, NULL, &call->request->options, &call->problem))
		return call->problem.error;
	watch_for_wipe(call);
	return report_wipe(call, timers_set(call->scene, call_name(call), &call->request->options,
					    call->caller->connection, &call->problem));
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
	bool force = options_flag(&call->request->options, CANCEL_OPTION_FORCE);

	watch_for_wipe(call);
	return report_wipe(call,
			   timers_cancel(call->scene, call_name(call), force, &call->problem));
}

int handle_timer_get(struct call *call)
{
	return call_describe(call, timers_table(call->scene), describe);
}

int handle_timer_hold(struct call *call)
{
	if (text_is_pattern(call_name(call)) &&
	    memory_require(call_memory_use(call, MEMORY_OBJECTS), 0, &call->problem))
		return -E2BIG;
	frame_loop_invalidate(call->services->frame_loop);
	return timers_hold(call->scene, call_name(call), call->caller->connection, &call->problem);
}

int handle_timer_release(struct call *call)
{
	frame_loop_invalidate(call->services->frame_loop);
	return timers_release(call->scene, call_name(call), call->caller->connection,
			      &call->problem);
}

int handle_timer_run(struct call *call)
{
	const struct value *tag = options_get(&call->request->options, RUN_OPTION_TAG);

	frame_loop_invalidate(call->services->frame_loop);
	return timers_run(call->scene, call_name(call), call->caller->connection,
			  options_flag(&call->request->options, RUN_OPTION_EXCLUSIVE),
			  tag ? tag->text : "", &call->problem);
}

int handle_timer_stop(struct call *call)
{
	const struct value *ago = options_get(&call->request->options, STOP_OPTION_AGO);

	frame_loop_invalidate(call->services->frame_loop);
	return timers_stop(call->scene, call_name(call), call->caller->connection,
			   ago ? ago->duration_ns : 0, &call->problem);
}

int handle_activity(struct call *call)
{
	timers_activity(call->scene);
	return 0;
}

struct wait {
	struct event_listener listener;
	struct call *call;
	const char *name;
	enum timer_state until;
	bool reached;
	bool cancelled;
};

static void tell_wait(void *data, const struct scene_event *event)
{
	struct wait *wait = data;
	bool reaches = event->type ==
		       (wait->until == TIMER_EXPIRED ? EVENT_TIMER_EXPIRED : EVENT_TIMER_RUNNING);
	bool cancels = event->type == EVENT_TIMER_CANCELLED;

	if ((!reaches && !cancels) || wait->reached || wait->cancelled ||
	    strcmp(wait->name, event->name) != 0)
		return;
	wait->reached = reaches;
	wait->cancelled = cancels;
	call_wake(wait->call);
}

static int step_wait(struct call *call, void *data)
{
	const struct wait *wait = data;
	const struct timer *timer = object_table_find(timers_table(call->scene), wait->name);

	if (wait->cancelled || (!timer && !wait->reached))
		return problem_raise(&call->problem, ERROR_NO_OBJECT, "timer",
				     "the timer '%s' was cancelled", wait->name);
	if (wait->reached || timer_state(timer) == wait->until) {
		if (timer)
			describe(call_ok(call), call->scene, timer);
		else
			field_text(call_ok(call), "name", wait->name);
		return 0;
	}
	if (call_timed_out(call))
		return problem_raise(&call->problem, ERROR_STILL_WAITING, wait->name,
				     "the timer '%s' is still %s", wait->name,
				     timer_state_name(timer_state(timer)));
	if (!call->client->is_gone)
		return CALL_WAIT;

	/* The requests behind the wait were meant for after it. */
	call->client->is_dropped = true;
	return problem_set(&call->problem, -ETIME, "the client has gone");
}

static void finish_wait(void *data)
{
	struct wait *wait = data;

	TAILQ_REMOVE(&wait->call->services->events.listeners, &wait->listener, link);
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
	wait->listener = (struct event_listener){tell_wait, .data = wait};
	TAILQ_INSERT_TAIL(&call->services->events.listeners, &wait->listener, link);
	if (timeout)
		call_set_timeout(call, timeout->duration_ns);
	return call_continue(call, step_wait, finish_wait, wait);
}

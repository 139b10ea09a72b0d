/* The requests on timers. */
#include "daemon/scene/timer/timers.h"

#include <math.h>

#include "daemon/server/requests/handlers.h"
#include "daemon/server/server-private.h"

static const char *subject(const struct call *call)
{
	return call->request->arguments[0].text;
}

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

void write_timer_fields(struct buffer *fields, const struct timer *timer, int64_t now_ns)
{
	struct timer_view view = timer_view(timer, now_ns);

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
	return timers_start(call->scene, subject(call), call->request->arguments[1].duration_ns,
			    &call->request->options, call->client, &call->problem);
}

int handle_timer_add(struct call *call)
{
	const struct value *once = options_get(&call->request->options, ADD_OPTION_ONCE);
	struct addition addition = {
		.amount_ns = call->request->arguments[1].duration_ns,
		.once = once ? once->text : NULL,
	};

	int error = timers_add(call->scene, subject(call), &addition, &call->problem);
	if (error)
		return error;
	field_duration(call_ok(call), "added", addition.added_ns);
	if (addition.repeated)
		field_boolean(call_ok(call), "repeated", true);
	return 0;
}

int handle_timer_set(struct call *call)
{
	return timers_set(call->scene, subject(call), &call->request->options, call->client,
			  &call->problem);
}

int handle_timer_pause(struct call *call)
{
	return timers_pause(call->scene, subject(call), call->request->id == REQUEST_TIMER_PAUSE,
			    &call->problem);
}

int handle_timer_cancel(struct call *call)
{
	return timers_cancel(call->scene, subject(call), &call->problem);
}

int handle_timer_get(struct call *call)
{
	const struct timer *timer =
		object_table_require(timers_table(call->scene), subject(call), &call->problem);

	if (!timer)
		return -ENOENT;
	write_timer_fields(call_ok(call), timer, call->scene->now_ns);
	return 0;
}

static int list_timer(void *timer, void *data)
{
	struct call *call = data;

	write_timer_fields(call_item(call), timer, call->scene->now_ns);
	return 0;
}

int handle_timer_list(struct call *call)
{
	object_table_each(timers_table(call->scene), call_filter(call), list_timer, call, NULL);
	return 0;
}

int handle_timer_hold(struct call *call)
{
	frame_loop_invalidate(call->server->frame_loop);
	return timers_hold(call->scene, subject(call), call->client, &call->problem);
}

int handle_timer_release(struct call *call)
{
	frame_loop_invalidate(call->server->frame_loop);
	return timers_release(call->scene, subject(call), call->client, &call->problem);
}

int handle_activity(struct call *call)
{
	timers_activity(call->scene);
	return 0;
}

/* The requests that act on the configuration. */
#include <stdlib.h>

#include "daemon/config/settings.h"
#include "daemon/core/core.h"
#include "daemon/memory.h"
#include "daemon/reload.h"
#include "daemon/requests/handlers.h"
#include "daemon/sections.h"

static void on_reloaded(void *call)
{
	call_wake(call);
}

static int step_reload(struct call *call, void *data)
{
	const struct reload_waiter *waiter = data;

	call->problem = waiter->problem;
	return reloader_is_done(call->services->reloader, waiter) ? waiter->problem.error
								  : CALL_WAIT;
}

static void finish_reload(void *waiter)
{
	reloader_stop_waiting(waiter);
	free(waiter);
}

int handle_reload(struct call *call)
{
	struct reload_waiter *waiter =
		memory_copy(&(struct reload_waiter){on_reloaded, .data = call}, sizeof(*waiter));

	reloader_reload(call->services->reloader, waiter);
	return call_continue(call, step_reload, finish_reload, waiter);
}

struct press {
	struct call *call;
	bool is_answered;
	bool is_unstored;
	struct problem problem;
};

/* A coin that is kept will be credited, so an error would make the caller pay twice. */
static void on_answered(void *data, struct batch *batch)
{
	struct press *press = data;

	press->is_answered = true;
	press->is_unstored = batch->is_unstored;
	if (!batch->is_unstored)
		press->problem = batch->problem;
	call_wake(press->call);
}

static int step_press(struct call *call, void *data)
{
	const struct press *press = data;

	call->problem = press->problem;
	if (press->is_unstored)
		field_boolean(call_ok(call), "stored", false);
	return press->is_answered ? press->problem.error : CALL_WAIT;
}

int handle_button_press(struct call *call)
{
	const struct section *button =
		sections_find(&call->services->settings->buttons, call_name(call));

	if (!button)
		return problem_set(&call->problem, -ENOENT, "the configuration has no [button %s]",
				   call_name(call));
	if (!sections_button_is_on(call->scene, button))
		return problem_set(&call->problem, -EBUSY, "[button %s] works only with during=%s",
				   button->name, section_text(button, BUTTON_OPTION_DURING));

	struct caller caller = caller_of_section("button", button->name);
	struct batch *batch = batch_create(&caller);
	struct press *press = memory_copy(&(struct press){.call = call}, sizeof(*press));

	batch_add_line(batch, section_text(button, BUTTON_OPTION_REQUEST));
	batch->answered = on_answered;
	batch->data = press;
	core_post(call->services, batch);
	return call_continue(call, step_press, free, press);
}

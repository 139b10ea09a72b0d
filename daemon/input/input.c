#include "daemon/input/input.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>

#include "daemon/handle.h"
#include "daemon/input/actions.h"
#include "daemon/input/buttons.h"
#include "daemon/input/changes.h"
#include "daemon/input/forward.h"
#include "daemon/input/keeping.h"
#include "daemon/input/lifecycle.h"
#include "daemon/input/nodes/hotplug.h"
#include "daemon/input/nodes/node.h"
#include "daemon/input/nodes/worker-jobs.h"
#include "daemon/input/pointing.h"
#include "daemon/memory.h"
#include "daemon/scene/pointer/pointer.h"

static size_t index_of(const struct input *input, const char *syspath)
{
	size_t index = 0;

	while (index < input->device_count &&
	       strcmp(input->devices[index]->identity.syspath, syspath) != 0)
		index++;
	return index;
}

static void on_found(void *data, const struct identity *identity)
{
	struct input *input = data;
	size_t index = index_of(input, identity->syspath);

	if (index < input->device_count) {
		input->devices[index]->identity = *identity;
		device_update(input->devices[index]);
	} else {
		input->devices = memory_reserve(input->devices, &input->device_capacity, index + 1,
						sizeof(struct device *));
		input->devices[index] = device_create(input, identity);
		input->device_count++;
	}
	for (size_t i = 0; i < input->device_count; i++)
		forward_check_copy(input->devices[i]);
}

static void remove_device(struct input *input, size_t index)
{
	device_destroy(input->devices[index]);
	input->device_count--;
	memmove(&input->devices[index], &input->devices[index + 1],
		(input->device_count - index) * sizeof(struct device *));
}

static void on_lost(void *data, const char *syspath)
{
	struct input *input = data;
	size_t index = index_of(input, syspath);

	if (index < input->device_count)
		remove_device(input, index);
}

static void on_overrun(void *data)
{
	struct input *input = data;

	for (size_t i = input->device_count; i-- > 0;)
		if (access(input->devices[i]->identity.syspath, F_OK) < 0)
			remove_device(input, i);
}

static bool blocks_presses(const struct device *device, bool under_modal)
{
	const struct node *node = device->node;

	if (!device_pointer(device) || device_is_heard_by_window(device) ||
	    (device->kind != DEVICE_TOUCH && !node_has(node, EV_KEY, BTN_LEFT, BTN_TRIGGER) &&
	     !node_has(node, EV_KEY, BTN_TOUCH, BTN_TOUCH)))
		return false;
	if (under_modal || forward_is_ready(device))
		return device->grab.refused;
	return true;
}

/* Why a contact on a pressable could not be kept from the program, or NULL. */
static const char *unkept_advice(const struct input *input, bool under_modal)
{
	enum contact_route route = input->contacts->route;

	if (route == CONTACTS_HEADLESS)
		return NULL;
	if (route == CONTACTS_BY_DEVICES && !input->hotplug)
		return "the daemon reads no devices; start it without --no-input";
	for (size_t i = 0; i < input->device_count; i++)
		if (blocks_presses(input->devices[i], under_modal))
			return "the program would get the touch too. Give every pointing device "
			       "'forward', as 'oozectl doctor' shows, or use pressable=shared";
	return NULL;
}

/* Looking through the timers is slow, so it is done only while the answer matters. */
static const char *draw_client_advice(const struct input *input)
{
	size_t count;
	const struct press_area *areas = view_pressables(input->contacts->view, &count);
	bool matters = input->scene->unkept_advice[UNKEPT_OF_DRAW_CLIENT] != NULL;

	for (size_t i = 0; i < count; i++)
		matters |= areas[i].by_draw_client;
	if (!matters || !contacts_time_is_paid(input->contacts))
		return NULL;
	return "the draw socket keeps no input while a metered timer runs. Use pressable=shared";
}

static void update_advice(struct input *input)
{
	const char *advice[UNKEPT_CASE_COUNT] = {
		[UNKEPT_ALONE] = unkept_advice(input, false),
		[UNKEPT_UNDER_MODAL] = unkept_advice(input, true),
		[UNKEPT_OF_DRAW_CLIENT] = draw_client_advice(input),
	};

	for (size_t i = 0; i < UNKEPT_CASE_COUNT; i++)
		if (advice[i] != input->scene->unkept_advice[i])
			changes_begin(input)->unkept_advice[i] = advice[i];
}

static void serve_pointer(struct input *input, const struct pointer *pointer)
{
	const char *name = pointer->object.name;

	if (pointer_dwells_at_ns(pointer) <= input->scene->now_ns) {
		changes_begin(input);
		contact_tap(input->contacts, &(struct contact){0}, name);
		input->active |= !pointer->by_draw_client;
	}
	/* A client of the draw socket may have moved it since the tap. */
	if (!pointers_take_click(input->scene, name) || pointer->by_draw_client)
		return;
	for (size_t i = 0; i < input->device_count; i++) {
		struct device *device = input->devices[i];

		if (device_pointer(device) && strcmp(device_pointer(device), name) == 0 &&
		    forward_click(device))
			return;
	}
}

static int64_t clock_now_us(void)
{
	return clock_now_ns() / 1000;
}

static void on_timer(uv_timer_t *timer)
{
	struct input *input = timer->data;

	input->timer_us = NEVER;
	buttons_advance(input, clock_now_us());
}

static void wake_at(struct input *input, int64_t wake_us, int64_t now_us)
{
	if (wake_us == input->timer_us)
		return;
	input->timer_us = wake_us;
	if (wake_us == NEVER) {
		uv_timer_stop(input->timer);
		return;
	}
	uv_update_time(input->loop);
	uv_timer_start(input->timer, on_timer, (uint64_t)MAX(wake_us - now_us + 999, 0) / 1000, 0);
}

/* Before the loop sleeps, follows whatever this turn has done to the scene and the devices. */
static void on_prepare(uv_prepare_t *prepare)
{
	struct input *input = prepare->data;
	int64_t now_us = clock_now_us();
	int64_t wake_us = keeping_update(input, now_us);

	update_advice(input);
	FOR_EACH_OBJECT(const struct pointer, pointer, pointers_table(input->scene))
		serve_pointer(input, pointer);
	/* Frames and events that follow from a change need another turn. */
	if (input->changing)
		wake_us = now_us;
	changes_finish(input);

	int64_t hold_us = buttons_next_hold_us(input);
	wake_at(input, MIN(wake_us, hold_us), now_us);
}

struct input *input_create(uv_loop_t *loop, const struct contacts *contacts,
			   const struct settings *settings, const struct input_listener *listener,
			   void *data)
{
	struct input *input = memory_new(sizeof(*input));

	input->loop = loop;
	input->scene = contacts->scene;
	input->contacts = contacts;
	input->listener = *listener;
	input->listener_data = data;
	input->rotate = settings->display.rotate;
	input->jobs = worker_jobs_create(loop);
	input->watchdog = -1;
	input->timer = handle_new_timer(loop, input);
	input->timer_us = NEVER;
	input->prepare = memory_new(sizeof(*input->prepare));
	uv_prepare_init(loop, input->prepare);
	input->prepare->data = input;
	uv_prepare_start(input->prepare, on_prepare);
	input_configure(input, settings);
	return input;
}

void input_open_devices(struct input *input, int watchdog)
{
	static const struct hotplug_listener listener = {on_found, on_lost, on_overrun};

	keeping_start(input, watchdog);
	input->hotplug = hotplug_create(input->loop, &listener, input);
}

void input_configure(struct input *input, const struct settings *settings)
{
	input->settings = settings;
	buttons_configure(input);
	for (size_t i = 0; i < input->device_count; i++)
		device_update(input->devices[i]);
}

void input_screen_changed(struct input *input, int rotate, bool session_has_pointer)
{
	input->session_has_pointer = session_has_pointer;
	input->rotate = rotate;
	for (size_t i = 0; i < input->device_count; i++)
		device_follow_screen(input->devices[i]);
}

bool input_follows_session(const struct input *input)
{
	return actions_follow_session(input);
}

void input_destroy(struct input *input)
{
	if (!input)
		return;
	if (input->hotplug)
		hotplug_destroy(input->hotplug);
	while (input->device_count)
		remove_device(input, input->device_count - 1);
	pointing_destroy(input->pointing);
	keeping_finish(input);
	buttons_finish(input);
	handle_destroy(input->prepare);
	handle_destroy(input->timer);
	worker_jobs_destroy(input->jobs);
	free(input->devices);
	free(input);
}

static void explain(const struct device *device, struct input_report *report)
{
	if (device->state != DEVICE_ACTIVE) {
		report->reason = device->reason.message;
		report->fault = device->state == DEVICE_FAILED;
	} else if (*forward_hindrance(device) && !device->grab.refused) {
		/* One section often matches a mouse's other nodes too, and that is no fault. */
		report->reason = forward_hindrance(device);
		report->fault = device_pointer(device) != NULL;
	} else if (device->node->control < 0) {
		report->reason = device->node->problem.message;
		report->fault = true;
	} else if (!device->grab.refused && blocks_presses(device, false) &&
		   forward_obstacle(device)) {
		report->reason = forward_obstacle(device);
	} else {
		report->reason = device->grab.hindrance.message;
		report->fault = device->grab.refused;
	}
}

static void describe(const struct device *device, struct input_report *report)
{
	static const char *const states[] = {"opening", "active", "ignored", "failed"};
	static const char *const kinds[] = {"buttons", "relative", "absolute", "touch"};
	const char *pointer = device_pointer(device);
	bool active = device->state == DEVICE_ACTIVE;

	*report = (struct input_report){
		.node = device->identity.node,
		.name = device->identity.name,
		.id = device->identity.id,
		.port = device->identity.port,
		.state = states[device->state],
		.kind = active ? kinds[device->kind] : "",
		.section = device->policy.section,
		.pointer = pointer ? pointer : "",
		.buttons = device->button_names.length ? device->button_names.data : "",
		.forward = forward_is_working(device),
		.grabbed = device->grab.phase != GRAB_NONE,
		.blocks_presses = blocks_presses(device, false),
	};
	explain(device, report);
}

bool input_report(const struct input *input, size_t index, struct input_report *report)
{
	if (index >= input->device_count)
		return false;
	describe(input->devices[index], report);
	return true;
}

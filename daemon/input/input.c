#include "daemon/input/input.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "daemon/input/actions.h"
#include "daemon/input/forward.h"
#include "daemon/input/lifecycle.h"
#include "daemon/input/nodes/hotplug.h"
#include "daemon/input/nodes/watch.h"
#include "daemon/input/nodes/worker-jobs.h"
#include "daemon/input/pointing.h"
#include "daemon/memory.h"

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
		return;
	}
	input->devices = memory_reserve(input->devices, &input->device_capacity, index + 1,
					sizeof(struct device *));
	input->devices[index] = device_create(input, identity);
	input->device_count++;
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

struct input *input_create(uv_loop_t *loop, struct scene *scene, const struct settings *settings,
			   const struct input_listener *listener, void *data)
{
	static const struct hotplug_listener hotplug_listener = {on_found, on_lost, on_overrun};
	struct input *input = memory_new(sizeof(*input));

	input->loop = loop;
	input->scene = scene;
	input->settings = settings;
	input->listener = *listener;
	input->listener_data = data;
	input->rotate = settings->display.rotate;
	input->jobs = worker_jobs_create(loop);
	input->hotplug = hotplug_create(loop, &hotplug_listener, input);
	return input;
}

void input_configure(struct input *input, const struct settings *settings)
{
	input->settings = settings;
	for (size_t i = 0; i < input->device_count; i++)
		device_update(input->devices[i]);
}

void input_screen_changed(struct input *input, int rotate)
{
	input->rotate = rotate;
	for (size_t i = 0; i < input->device_count; i++)
		device_follow_screen(input->devices[i]);
}

void input_set_session_pointer(struct input *input, bool has_pointer)
{
	input->session_has_pointer = has_pointer;
}

bool input_follows_session(const struct input *input)
{
	return actions_follow_session(input);
}

bool input_may_have_press(const struct input *input)
{
	return input->settings->buttons.count > 0 && watches_are_ready(input->loop);
}

void input_destroy(struct input *input)
{
	if (!input)
		return;
	hotplug_destroy(input->hotplug);
	while (input->device_count)
		remove_device(input, input->device_count - 1);
	pointing_destroy(input->pointing);
	worker_jobs_destroy(input->jobs);
	free(input->devices);
	free(input);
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
		.reason = active ? forward_hindrance(device) : device->reason.message,
	};
}

bool input_report(const struct input *input, size_t index, struct input_report *report)
{
	if (index >= input->device_count)
		return false;
	describe(input->devices[index], report);
	return true;
}

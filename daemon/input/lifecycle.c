#include "daemon/input/lifecycle.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "daemon/input/actions.h"
#include "daemon/input/buttons.h"
#include "daemon/input/forward.h"
#include "daemon/input/keeping.h"
#include "daemon/input/mirror.h"
#include "daemon/input/nodes/node.h"
#include "daemon/input/pointing.h"
#include "daemon/input/raw.h"
#include "daemon/log.h"
#include "daemon/memory.h"

static void stop(struct device *device, enum device_state state, const char *reason)
{
	problem_set(&device->reason, 0, "%s", reason);
	actions_let_go(device);
	forward_stop(device);
	keeping_stop(device);
	pointing_remove(device);
	raw_destroy(device->raw);
	node_close(device->node);
	device->keys = (struct keys){0};
	device->raw = NULL;
	device->node = NULL;
	device->state = state;
	buffer_truncate(&device->button_names, 0);
}

static void device_fail(struct device *device, int cause)
{
	if (cause != ENODEV)
		log_warning("kernel: cannot read %s: %s", device->identity.node, strerror(cause));
	stop(device, DEVICE_FAILED, cause == ENODEV ? "it has been unplugged" : strerror(cause));
}

static enum device_kind choose_kind(const struct device *device)
{
	const struct node *node = device->node;
	bool relative =
		node_has(node, EV_REL, REL_X, REL_Y) || node_has(node, EV_REL, REL_DIAL, REL_DIAL);
	bool absolute =
		node_has(node, EV_ABS, ABS_X, ABS_X) && node_has(node, EV_ABS, ABS_Y, ABS_Y);

	if (device->pointing && pointing_is_touch(device))
		return DEVICE_TOUCH;
	if (device->pointing)
		return relative || device->identity.touchpad ? DEVICE_RELATIVE : DEVICE_ABSOLUTE;
	if (device->identity.shunned && !device->policy.pointer_chosen)
		return DEVICE_BUTTONS;
	if (relative)
		return DEVICE_RELATIVE;

	/* Only the configuration can tell a light gun that calls itself a joystick from a stick. */
	bool chosen = device->policy.pointer_chosen && device->policy.pointer;
	return absolute && (chosen || device->identity.pointer) ? DEVICE_ABSOLUTE : DEVICE_BUTTONS;
}

static void configure(struct device *device)
{
	device->kind = choose_kind(device);
	buffer_truncate(&device->button_names, 0);
	buttons_list(device, &device->button_names);
	if (device->pointing)
		pointing_configure(device);
	forward_update(device);
}

static void on_opened(void *data)
{
	struct device *device = data;
	const struct node *node = device->node;

	if (!node->events && access(device->identity.syspath, F_OK) < 0) {
		device_fail(device, ENODEV);
	} else if (!node->events) {
		log_warning("%s: %s", device->identity.name, node->problem.message);
		stop(device, DEVICE_FAILED, node->problem.message);
	} else if (!node_has(node, EV_KEY, 1, KEY_MAX) && !node_has(node, EV_REL, 0, REL_MAX) &&
		   !node_has(node, EV_ABS, 0, ABS_MAX)) {
		stop(device, DEVICE_IGNORED, "it has no buttons and no axes");
	} else {
		if (!node->for_libinput || !pointing_add(device))
			device->raw = raw_create(device, device_fail);
		device->state = DEVICE_ACTIVE;
		device->aim = node_aim(node);
		device->counted_aim = device->aim;
		configure(device);
	}
}

static const char *reason_to_ignore(const struct device *device)
{
	if (strncmp(device->identity.port, MIRROR_PORT, strlen(MIRROR_PORT)) == 0)
		return "it is a device that forward makes";
	if (device->policy.ignore)
		return "its section says to ignore it";
	return device->identity.sensor ? "it is a motion sensor" : NULL;
}

void device_update(struct device *device)
{
	struct input *input = device->input;
	struct policy policy = {0};

	/* A contact goes on through a reload, unless it would end on another pointer. */
	policy_update(&policy, input->settings, &device->identity, input->rotate);
	if (!policy.pointer || !device->policy.pointer ||
	    strcmp(policy.pointer, device->policy.pointer) != 0)
		actions_let_go(device);
	policy_finish(&device->policy);
	device->policy = policy;

	const char *reason = reason_to_ignore(device);
	if (reason) {
		stop(device, DEVICE_IGNORED, reason);
	} else if (device->state == DEVICE_ACTIVE) {
		configure(device);
	} else if (!device->identity.initialized) {
		stop(device, DEVICE_OPENING, "udev has not set it up yet; is udev running?");
	} else if (!device->node) {
		stop(device, DEVICE_OPENING, "");
		device->node = node_open(input->jobs, &device->identity, on_opened, device);
	}
}

void device_follow_screen(struct device *device)
{
	struct input *input = device->input;

	policy_update(&device->policy, input->settings, &device->identity, input->rotate);
	if (device->state == DEVICE_ACTIVE)
		forward_update(device);
}

struct device *device_create(struct input *input, const struct identity *identity)
{
	struct device *device = memory_new(sizeof(*device));

	device->input = input;
	device->identity = *identity;
	device_update(device);
	return device;
}

void device_destroy(struct device *device)
{
	stop(device, DEVICE_FAILED, "");
	policy_finish(&device->policy);
	buffer_finish(&device->button_names);
	free(device);
}

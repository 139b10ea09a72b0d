/*
 * One event node, from udev's announcement to its removal. An active device has exactly one reader:
 * libinput (pointing.h) if it takes the device, and otherwise libevdev (raw.h).
 */
#pragma once

#include <linux/input.h>
#include <uv.h>

#include "daemon/input/listener.h"
#include "daemon/input/policy.h"
#include "daemon/scene/scene.h"

#define FINGERS_MAX 32

/* What all devices share. */
struct input {
	uv_loop_t *loop;
	struct scene *scene;
	const struct settings *settings;
	struct input_listener listener;
	void *listener_data;
	int rotate;
	bool session_has_pointer;

	struct worker_jobs *jobs;
	struct hotplug *hotplug;
	struct pointing *pointing; /* NULL until a device needs libinput */
	struct device **devices;
	size_t device_count;
	size_t device_capacity;

	bool changing; /* before() has been called, and after() not yet */
	bool active;   /* and something has counted as input meanwhile */
};

enum device_state {
	DEVICE_OPENING,
	DEVICE_ACTIVE,
	DEVICE_IGNORED,
	DEVICE_FAILED,
};

enum device_kind {
	DEVICE_BUTTONS,
	DEVICE_RELATIVE,
	DEVICE_ABSOLUTE,
	DEVICE_TOUCH,
};

struct contact {
	bool down;
	int id;                  /* among those of all devices */
	struct position counted; /* where it last counted as input */
};

struct device {
	struct input *input;
	struct identity identity;
	struct policy policy;
	enum device_state state;
	enum device_kind kind;
	struct problem reason; /* why it is not active */
	struct buffer button_names;

	struct node *node; /* while it is opening or active */
	struct libinput_device *pointing;
	struct raw *raw;
	struct forward *forward;

	/* What it is doing to its pointer. */
	unsigned buttons_down;
	bool aimed; /* it has really moved, or been pressed */
	struct position aim;
	struct position counted_aim;
	struct contact fingers[FINGERS_MAX];
};

/* The name of the pointer that it moves, or NULL. */
static inline const char *device_pointer(const struct device *device)
{
	if (device->state != DEVICE_ACTIVE || device->kind == DEVICE_BUTTONS)
		return NULL;
	return device->policy.pointer;
}

/*
 * One event node, from udev's announcement to its removal. An active device has exactly one reader:
 * libinput (pointing.h) if it takes the device, and otherwise libevdev (raw.h).
 */
#pragma once

#include <linux/input.h>

#include "daemon/input/context.h"
#include "daemon/input/policy.h"

#define FINGERS_MAX 32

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

struct device *device_create(struct input *input, const struct identity *identity);
void device_destroy(struct device *device);

/* Follows a change of its identity or the settings. */
void device_update(struct device *device);
void device_follow_screen(struct device *device);

/* For a reader that can read no more. The reader is gone when this returns. */
void device_fail(struct device *device, int cause);

/* The name of the pointer that it moves, or NULL. */
const char *device_pointer(const struct device *device);

void device_report(const struct device *device, struct input_report *report);

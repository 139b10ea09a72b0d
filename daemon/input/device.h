/*
 * One event node, from udev's announcement to its removal. An active device has exactly one reader:
 * libinput (pointing.h) if it takes the device, and otherwise libevdev (raw.h).
 */
#pragma once

#include <linux/input.h>
#include <uv.h>

#include "daemon/input/contact.h"
#include "daemon/input/listener.h"
#include "daemon/input/policy.h"
#include "daemon/scene/scene.h"

#define FINGERS_MAX 32

/* What is kept from the program, besides the contacts on pressables. Each takes in those above. */
enum keeping {
	KEEP_NOTHING,
	KEEP_POINTING, /* `modal` */
	KEEP_ALL,      /* `modal=all` */
	KEEP_FROZEN,   /* `input keep`: also the rest of a contact that the program has begun */
};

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
	struct button *buttons;
	size_t button_count;
	const struct contacts *contacts;

	enum keeping keeping;
	int64_t keeping_since_us;
	int watchdog;                 /* its socket */
	struct watch *watchdog_watch; /* NULL if there is none */
	int64_t next_beat_us;
	uint64_t last_grab;

	uv_prepare_t *prepare;
	uv_timer_t *timer;
	int64_t timer_us;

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

/* A finger, or the buttons of a mouse or gun. */
struct stroke {
	struct contact contact;
	bool forwarded;          /* the program is getting it from the mirror */
	int id;                  /* a finger's, among those of all devices */
	struct position counted; /* where a finger last counted as input */
};

struct keys {
	bool down[KEY_CNT];
	int down_count;
	int64_t released_us[KEY_CNT]; /* 0 if never */
};

struct grab_state {
	enum {
		GRAB_NONE,
		GRAB_HELD,
		GRAB_ENDING, /* the watchdog is giving it back */
	} phase;
	uint64_t number;
	bool refused;             /* the last try failed, and nothing has been heard since */
	bool excused;             /* the operator has asked for this keyboard */
	struct problem hindrance; /* why it is wanted and not held */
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
	struct grab_state grab;
	struct keys keys;
	bool sticks_moved;

	/* What it is doing to its pointer. */
	unsigned buttons_down;
	bool aimed; /* it has really moved, or been pressed */
	struct position aim;
	struct position counted_aim;
	struct stroke click;
	struct stroke fingers[FINGERS_MAX];
};

/* Whether a window is what keeps its contacts. A session reads only the devices that libinput does.
 */
static inline bool device_is_heard_by_window(const struct device *device)
{
	return device->input->contacts->route == CONTACTS_BY_WINDOW && device->pointing;
}

/* The name of the pointer that it moves, or NULL. */
static inline const char *device_pointer(const struct device *device)
{
	if (device->state != DEVICE_ACTIVE || device->kind == DEVICE_BUTTONS)
		return NULL;
	return device->policy.pointer;
}

#include "daemon/input/keeping.h"

#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#include "daemon/input/forward.h"
#include "daemon/input/nodes/grab.h"
#include "daemon/input/nodes/node.h"
#include "daemon/input/nodes/watch.h"
#include "daemon/input/nodes/watchdog.h"
#include "daemon/log.h"
#include "daemon/scene/pointer/keepers.h"

/* A drop of water on a panel is a contact that never ends, so neither wait may be endless. */
#define WAIT_TO_TAKE_US 2000000
#define WAIT_TO_GIVE_BACK_US 10000000

static bool has_contact(const struct device *device, bool only_kept)
{
	bool found = device->click.contact.down && (device->click.contact.kept || !only_kept);

	for (size_t i = 0; i < FINGERS_MAX; i++)
		found |= device->fingers[i].contact.down &&
			 (device->fingers[i].contact.kept || !only_kept);
	return found;
}

static bool is_in_use(const struct device *device)
{
	return device->keys.down_count || has_contact(device, false);
}

/* Its axes, if it has any, are not positions on the screen. */
static bool has_sticks(const struct device *device)
{
	return !device->pointing && device->kind != DEVICE_ABSOLUTE;
}

static bool is_kept(const struct device *device)
{
	const struct input *input = device->input;

	if (input->keeping == KEEP_NOTHING || device->grab.excused)
		return false;
	if (input->keeping != KEEP_FROZEN && input->contacts->route == CONTACTS_HEADLESS)
		return false;
	if (input->keeping == KEEP_POINTING)
		return device->kind != DEVICE_BUTTONS && !device_is_heard_by_window(device);
	return device->kind != DEVICE_BUTTONS || !device->node->is_system_control;
}

static void tell_watchdog(struct device *device, enum watchdog_order order, int fd)
{
	struct watchdog_message message = {device->grab.number, order, has_sticks(device)};

	/* It then gives everything back, if it still can, and on_watchdog() does the rest. */
	if (!watchdog_send(device->input->watchdog, message, fd))
		shutdown(device->input->watchdog, SHUT_RDWR);
}

static void refuse(struct device *device, const char *why)
{
	if (!strstr(device->grab.hindrance.message, why))
		log_warning("%s: %s", device->identity.name, why);
	device->grab.refused = true;
	problem_set(&device->grab.hindrance, 0, "%s", why);
}

static void take(struct device *device)
{
	struct input *input = device->input;
	struct grab_state *grab = &device->grab;
	struct node *node = device->node;
	int events = libevdev_get_fd(node->events);
	/* While another program has the grab, what we last heard may be long out of date. */
	bool down = !grab->refused && is_in_use(device);
	int sticks = has_sticks(device) && device->sticks_moved && !grab->refused
			     ? libevdev_get_fd(node->sticks ? node->sticks : node->events)
			     : -1;

	if (node->control < 0 || !input->watchdog_watch) {
		refuse(device, node->control < 0
				       ? node->problem.message
				       : "cannot grab: the process ooze-input has ended; type: "
					 "sudo systemctl restart oozed");
		return;
	}
	if (grab_take(events, node->control, sticks, down)) {
		struct problem why;

		problem_set(&why, 0,
			    "cannot grab: another program has grabbed it; to see which, type: "
			    "sudo fuser -v %s",
			    device->identity.node);
		refuse(device, why.message);
		return;
	}
	*grab = (struct grab_state){.phase = GRAB_HELD, .number = ++input->last_grab};
	node_queue_all(node, true);
	tell_watchdog(device, WATCHDOG_EVENTS, events);
	tell_watchdog(device, WATCHDOG_CONTROL, node->control);
}

static void give_back(struct device *device)
{
	device->grab.phase = GRAB_ENDING;
	tell_watchdog(device, WATCHDOG_GIVE_BACK, -1);
}

/* Returns whether it needs the clock. */
static bool update_device(struct device *device, int64_t waited_us)
{
	struct grab_state *grab = &device->grab;
	bool kept = is_kept(device);
	bool wanted = kept || (forward_is_ready(device) && !grab->excused);

	if (grab->phase == GRAB_NONE && !wanted) {
		grab->hindrance.message[0] = '\0';
		grab->refused = false;
	} else if (grab->phase == GRAB_NONE && kept) {
		/* The program may finish a contact that it has begun, unless it is frozen. */
		if (device->input->keeping == KEEP_FROZEN || !has_contact(device, false) ||
		    waited_us >= WAIT_TO_TAKE_US)
			take(device);
	} else if (grab->phase == GRAB_NONE) {
		if (grab->refused || !is_in_use(device))
			take(device);
		else
			problem_set(&grab->hindrance, 0,
				    "forward waits until its buttons are released");
	} else if (grab->phase == GRAB_HELD && !wanted) {
		if (!has_contact(device, true) || waited_us >= WAIT_TO_GIVE_BACK_US)
			give_back(device);
	}

	int mirror = grab->phase == GRAB_HELD ? forward_take_new_mirror(device) : -1;
	if (mirror >= 0)
		tell_watchdog(device, WATCHDOG_MIRROR, mirror);
	return kept || grab->phase == GRAB_HELD;
}

static enum keeping wanted_keeping(const struct input *input)
{
	enum modal modal = contacts_modal(input->contacts);

	if (keepers_exist(input->scene))
		return KEEP_FROZEN;
	return modal == MODAL_ALL ? KEEP_ALL : modal == MODAL_YES ? KEEP_POINTING : KEEP_NOTHING;
}

int64_t keeping_update(struct input *input, int64_t now_us)
{
	enum keeping keeping = wanted_keeping(input);
	bool changed = keeping != input->keeping;
	bool needs_clock = false;

	input->keeping = keeping;
	if (changed)
		input->keeping_since_us = now_us;
	for (size_t i = 0; i < input->device_count; i++) {
		struct device *device = input->devices[i];

		device->grab.excused &= !changed;
		if (device->state == DEVICE_ACTIVE)
			needs_clock |= update_device(device, now_us - input->keeping_since_us);
	}
	if (needs_clock && now_us >= input->next_beat_us) {
		watchdog_send(input->watchdog, (struct watchdog_message){.order = WATCHDOG_BEAT},
			      -1);
		input->next_beat_us = now_us + WATCHDOG_BEAT_MS * INT64_C(1000);
	}
	return needs_clock ? input->next_beat_us : NEVER;
}

/* A grab also keeps keys from the kernel's console, and an operator must have a way in. */
void keeping_key(struct device *device, unsigned code)
{
	const bool *down = device->keys.down;
	bool function = (code >= KEY_F1 && code <= KEY_F10) || code == KEY_F11 || code == KEY_F12;

	if (function && device->input->keeping >= KEEP_ALL &&
	    (down[KEY_LEFTCTRL] || down[KEY_RIGHTCTRL]) &&
	    (down[KEY_LEFTALT] || down[KEY_RIGHTALT]))
		device->grab.excused = true;
}

void keeping_stop(struct device *device)
{
	if (device->grab.phase == GRAB_HELD)
		give_back(device);
	device->grab = (struct grab_state){0};
}

static void note_ended(struct device *device)
{
	bool asked = device->grab.phase == GRAB_ENDING;

	device->grab.phase = GRAB_NONE;
	node_queue_all(device->node, false);
	if (asked)
		return;
	log_warning("%s was given back to the program, since the daemon did not answer",
		    device->identity.name);
	forward_stop(device);
	forward_update(device);
}

static void on_watchdog(void *data)
{
	struct input *input = data;
	uint64_t number = 0;
	ssize_t size = recv(input->watchdog, &number, sizeof(number), MSG_DONTWAIT);

	if (size < 0 && errno == EAGAIN)
		return;
	for (size_t i = 0; i < input->device_count; i++) {
		struct device *device = input->devices[i];

		if (device->grab.phase == GRAB_NONE || (size > 0 && device->grab.number != number))
			continue;
		if (size <= 0)
			grab_give_back(libevdev_get_fd(device->node->events), device->node->control,
				       has_sticks(device));
		note_ended(device);
	}
	if (size <= 0) {
		log_error("the process ooze-input has ended, so nothing can be grabbed until a "
			  "restart");
		keeping_finish(input);
	}
}

void keeping_start(struct input *input, int watchdog)
{
	input->watchdog = watchdog;
	if (watchdog >= 0)
		input->watchdog_watch = watch_create(input->loop, watchdog, on_watchdog, input);
}

void keeping_finish(struct input *input)
{
	watch_destroy(input->watchdog_watch);
	if (input->watchdog >= 0)
		close(input->watchdog);
	input->watchdog_watch = NULL;
	input->watchdog = -1;
}

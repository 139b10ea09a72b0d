#include "daemon/input/nodes/node.h"

#include <fcntl.h>
#include <libinput.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <time.h>
#include <unistd.h>

#include "daemon/input/nodes/access.h"
#include "daemon/memory.h"

#define AXIS_TYPES (1UL << EV_ABS | 1UL << EV_REL)

bool node_has(const struct node *node, unsigned type, unsigned first, unsigned last)
{
	for (unsigned code = first; code <= last; code++)
		if (libevdev_has_event_code(node->events, type, code))
			return true;
	return false;
}

bool node_has_gamepad_buttons(const struct node *node)
{
	return node_has(node, EV_KEY, BTN_JOYSTICK, BTN_THUMBR) ||
	       node_has(node, EV_KEY, BTN_TRIGGER_HAPPY1, BTN_TRIGGER_HAPPY40);
}

double node_axis(const struct node *node, unsigned code)
{
	const struct input_absinfo *axis =
		libevdev_get_abs_info(node->sticks ? node->sticks : node->events, code);

	if (!axis || axis->maximum < axis->minimum)
		return 0;
	return ((double)axis->value - axis->minimum) / ((double)axis->maximum - axis->minimum + 1);
}

struct position node_aim(const struct node *node)
{
	return (struct position){node_axis(node, ABS_X), node_axis(node, ABS_Y)};
}

static struct libevdev *open_queue(const char *path, struct problem *problem)
{
	struct libevdev *queue = NULL;
	int fd = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
	int error = fd < 0 ? -errno : libevdev_new_from_fd(fd, &queue);

	if (error) {
		access_explain(path, -error, "input", problem);
		if (fd >= 0)
			close(fd);
		return NULL;
	}
	libevdev_set_clock_id(queue, CLOCK_MONOTONIC);
	return queue;
}

static void close_queue(struct libevdev *queue)
{
	if (!queue)
		return;
	close(libevdev_get_fd(queue));
	libevdev_free(queue);
}

/* Has the kernel queue only these types, and wake us for no other. */
static void filter_queue(struct libevdev *queue, unsigned long types)
{
	struct input_mask mask = {.codes_size = sizeof(types), .codes_ptr = (uintptr_t)&types};

	ioctl(libevdev_get_fd(queue), EVIOCSMASK, &mask);
}

void node_queue_all(struct node *node, bool all)
{
	if (node->sticks)
		filter_queue(node->events, 1UL << EV_KEY | (all ? AXIS_TYPES : 0));
}

static bool has_only_system_keys(const struct node *node)
{
	for (unsigned code = 1; code < KEY_CNT; code++)
		if (node_has(node, EV_KEY, code, code) && (code < KEY_MUTE || code > KEY_POWER) &&
		    code != KEY_SLEEP && code != KEY_WAKEUP && code != KEY_SUSPEND)
			return false;
	return !node_has(node, EV_ABS, 0, ABS_MAX);
}

static int refuse_to_open(const char *path, int flags, void *data)
{
	return -EACCES;
}

static void close_nothing(int fd, void *data)
{
}

/*
 * libinput reads dozens of files when it is first offered a device, and that must be on the loop's
 * thread. A rehearsal here brings them in from the disk.
 */
static void warm_libinput(const char *path)
{
	static const struct libinput_interface interface = {refuse_to_open, close_nothing};
	static atomic_flag warm = ATOMIC_FLAG_INIT;

	if (atomic_flag_test_and_set(&warm))
		return;
	struct libinput *libinput = libinput_path_create_context(&interface, NULL);
	if (!libinput)
		return;
	libinput_log_set_handler(libinput, NULL);
	libinput_path_add_device(libinput, path);
	libinput_unref(libinput);
}

static void open_now(void *data)
{
	struct node *node = data;

	node->events = open_queue(node->identity.node, &node->problem);
	if (!node->events)
		return;
	node->control = open(node->identity.node, O_WRONLY | O_CLOEXEC);
	if (node->control < 0)
		problem_set(&node->problem, 0,
			    "cannot grab: it cannot be written (%s); type: sudo chmod g+w %s",
			    strerror(errno), node->identity.node);
	node->is_system_control = has_only_system_keys(node);

	/* libinput would take a control panel's stick for a position on the screen. */
	bool has_axes = libevdev_has_event_type(node->events, EV_ABS);
	node->for_libinput = node->identity.pointer && !node->identity.shunned &&
			     !(has_axes && node_has_gamepad_buttons(node));
	if (node->for_libinput) {
		warm_libinput(node->identity.node);
		return;
	}
	if (has_axes && libevdev_has_event_type(node->events, EV_KEY))
		node->sticks = open_queue(node->identity.node, NULL);
	if (node->sticks)
		filter_queue(node->sticks, AXIS_TYPES);
	filter_queue(node->events, 1UL << EV_KEY | (node->sticks ? 0 : AXIS_TYPES));
}

static void close_now(void *data)
{
	struct node *node = data;

	close_queue(node->events);
	close_queue(node->sticks);
	if (node->control >= 0)
		close(node->control);
	free(node);
}

static void on_opened(void *data)
{
	struct node *node = data;

	node->opening = false;
	if (node->opened)
		node->opened(node->data);
	else
		node_close(node);
}

struct node *node_open(struct worker_jobs *jobs, const struct identity *identity,
		       void (*opened)(void *data), void *data)
{
	struct node *node = memory_new(sizeof(*node));

	node->control = -1;
	node->jobs = jobs;
	node->identity = *identity;
	node->opened = opened;
	node->data = data;
	node->opening = true;
	worker_jobs_add(jobs, open_now, on_opened, node);
	return node;
}

void node_close(struct node *node)
{
	if (node && node->opening)
		node->opened = NULL;
	else if (node)
		worker_jobs_add(node->jobs, close_now, NULL, node);
}

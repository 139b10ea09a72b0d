#include "daemon/input/raw.h"

#include <math.h>
#include <stdlib.h>

#include "daemon/input/actions.h"
#include "daemon/input/changes.h"
#include "daemon/input/nodes/node.h"
#include "daemon/input/nodes/watch.h"
#include "daemon/log.h"
#include "daemon/memory.h"

/* libinput's flat profile has the same floor. */
#define SLOWEST 0.005

struct raw {
	struct device *device;
	void (*fail)(struct device *device, int cause);
	struct watch *watches[2];
	struct libevdev *axes;    /* the queue that has the axes */
	double counted[ABS_MISC]; /* where each axis last counted as input */
	struct position motion;   /* so far in this frame */
	bool aim_changed;
};

/* A stick that drifts, or rests off centre, stays near where it was last seen to move. */
static void take_stick(struct raw *raw, unsigned code)
{
	double value = node_axis(raw->device->node, code);

	raw->device->sticks_moved = true;
	if (fabs(value - raw->counted[code]) <= raw->device->policy.stick_dead_zone)
		return;
	raw->counted[code] = value;
	actions_count(raw->device);
}

static void take_absolute(struct raw *raw, unsigned code, int value)
{
	/* During a grab, it has come by the other queue. */
	if (code < ABS_MISC)
		libevdev_set_event_value(raw->axes, EV_ABS, code, value);
	if (raw->device->kind == DEVICE_ABSOLUTE && code <= ABS_Y)
		raw->aim_changed = true;
	else if (code < ABS_MISC)
		take_stick(raw, code);
}

static void take_relative(struct raw *raw, unsigned code, int value)
{
	if (code == REL_X || code == REL_DIAL)
		raw->motion.x += value;
	else if (code == REL_Y)
		raw->motion.y += value;
	else if (code == REL_WHEEL || code == REL_HWHEEL)
		actions_scroll(raw->device, code, value);
}

static void take_motion(struct raw *raw)
{
	double factor = fmax(1 + raw->device->policy.speed, SLOWEST);

	actions_move(raw->device,
		     (struct position){raw->motion.x * factor, raw->motion.y * factor});
	raw->motion = (struct position){0};
	if (raw->aim_changed)
		actions_aim(raw->device, node_aim(raw->device->node));
	raw->aim_changed = false;
}

/* After an overflow libevdev reports every change, also of the types that the other queue has. */
static void take_event(struct raw *raw, const struct libevdev *queue,
		       const struct input_event *event)
{
	int64_t time_us = (int64_t)event->input_event_sec * 1000000 + event->input_event_usec;
	bool repeat = event->value == 2;

	/* A gun's trigger must fire where this frame has aimed it. */
	if (event->type == EV_KEY)
		take_motion(raw);
	if (event->type == EV_KEY && queue == raw->device->node->events && !repeat)
		actions_key(raw->device, event->code, event->value != 0, time_us);
	else if (event->type == EV_ABS)
		take_absolute(raw, event->code, event->value);
	else if (event->type == EV_REL)
		take_relative(raw, event->code, event->value);
	else if (event->type == EV_SYN)
		take_motion(raw);
}

static void catch_up(struct raw *raw, struct libevdev *queue)
{
	struct input_event event;

	if (queue == raw->device->node->events && raw->device->button_names.length)
		log_warning("kernel: events of '%s' were dropped; a press may have been lost",
			    raw->device->identity.name);
	while (libevdev_next_event(queue, LIBEVDEV_READ_FLAG_SYNC, &event) ==
	       LIBEVDEV_READ_STATUS_SYNC)
		take_event(raw, queue, &event);
}

static void read_queue(struct raw *raw, struct libevdev *queue)
{
	struct input_event event;
	int status;

	while ((status = libevdev_next_event(queue, LIBEVDEV_READ_FLAG_NORMAL, &event)) >= 0) {
		if (status == LIBEVDEV_READ_STATUS_SYNC)
			catch_up(raw, queue);
		else
			take_event(raw, queue, &event);
	}
	changes_finish(raw->device->input);
	if (status != -EAGAIN)
		raw->fail(raw->device, -status);
}

static void on_events(void *data)
{
	struct raw *raw = data;

	read_queue(raw, raw->device->node->events);
}

static void on_sticks(void *data)
{
	struct raw *raw = data;

	read_queue(raw, raw->axes);
}

struct raw *raw_create(struct device *device, void (*fail)(struct device *device, int cause))
{
	struct raw *raw = memory_new(sizeof(*raw));
	const struct node *node = device->node;
	uv_loop_t *loop = device->input->loop;

	raw->device = device;
	raw->fail = fail;
	raw->axes = node->sticks ? node->sticks : node->events;
	for (unsigned code = 0; code < ABS_MISC; code++)
		raw->counted[code] = node_axis(node, code);
	raw->watches[0] = watch_create(loop, libevdev_get_fd(node->events), on_events, raw);
	if (node->sticks)
		raw->watches[1] = watch_create(loop, libevdev_get_fd(node->sticks), on_sticks, raw);
	return raw;
}

void raw_destroy(struct raw *raw)
{
	if (!raw)
		return;
	watch_destroy(raw->watches[0]);
	watch_destroy(raw->watches[1]);
	free(raw);
}

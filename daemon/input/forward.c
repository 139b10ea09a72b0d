#include "daemon/input/forward.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>

#include "daemon/input/mirror.h"
#include "daemon/input/nodes/node.h"
#include "daemon/log.h"
#include "daemon/memory.h"
#include "daemon/scene/pointer/pointer.h"

struct forward {
	struct mirror *mirror; /* NULL if there can be none */
	struct dimensions mode;
	bool made;
	bool grabbed;
	double scrolled[2]; /* less than a click, down and across */
	struct problem hindrance;
};

static struct dimensions display_mode(const struct input *input)
{
	const struct screen *screen = &input->scene->screen;

	if (input->rotate % 180)
		return (struct dimensions){screen->rows, screen->columns};
	return (struct dimensions){screen->columns, screen->rows};
}

bool forward_is_working(const struct device *device)
{
	return device->forward && device->forward->made && device->forward->grabbed;
}

const char *forward_hindrance(const struct device *device)
{
	return device->forward ? device->forward->hindrance.message : "";
}

static bool anything_is_held(const struct device *device)
{
	static const unsigned char nothing[KEY_CNT / 8];
	unsigned char held[KEY_CNT / 8] = {0};

	ioctl(libevdev_get_fd(device->node->events), EVIOCGKEY(sizeof(held)), held);
	return memcmp(held, nothing, sizeof(held)) != 0;
}

/* Tried again at each event: that one arrives shows that nobody else has the grab any longer. */
static bool engage(struct device *device)
{
	struct forward *forward = device->forward;

	if (!forward || !forward->made || forward->grabbed)
		return forward_is_working(device);
	/* The program has seen that button go down, and must see it come up. */
	if (anything_is_held(device)) {
		problem_set(&forward->hindrance, 0, "forward waits until its buttons are released");
	} else if (libevdev_grab(device->node->events, LIBEVDEV_GRAB) < 0) {
		problem_set(&forward->hindrance, 0,
			    "forward waits: another program has grabbed it");
	} else {
		forward->hindrance = (struct problem){0};
		forward->grabbed = true;
	}
	return forward->grabbed;
}

void forward_stop(struct device *device)
{
	struct forward *forward = device->forward;

	if (!forward)
		return;
	if (forward->grabbed)
		libevdev_grab(device->node->events, LIBEVDEV_UNGRAB);
	mirror_destroy(forward->mirror);
	free(forward);
	device->forward = NULL;
}

static void give_up(struct device *device, const char *why)
{
	struct forward *stopped = memory_new(sizeof(*stopped));

	problem_set(&stopped->hindrance, 0, "cannot forward: %s", why);
	/* One section often matches a mouse's other nodes too, and that is no fault. */
	if (device->kind == DEVICE_RELATIVE &&
	    strcmp(stopped->hindrance.message, forward_hindrance(device)) != 0)
		log_warning("configuration: %s: %s", device->identity.name,
			    stopped->hindrance.message);
	forward_stop(device);
	device->forward = stopped;
}

static void on_made(void *data, const struct problem *problem)
{
	struct device *device = data;

	if (problem) {
		give_up(device, problem->message);
		return;
	}
	device->forward->made = true;
	device->forward->hindrance = (struct problem){0};
	engage(device);
}

static const char *reason_against(const struct device *device)
{
	const struct node *node = device->node;

	if (device->kind != DEVICE_RELATIVE)
		return "it is not a relative device";
	if (!device_pointer(device))
		return "it moves no pointer";
	if (node_has_gamepad_buttons(node) ||
	    (node_has(node, EV_ABS, ABS_X, ABS_HAT3Y) && !device->identity.touchpad))
		return "a grab would take its sticks or gamepad buttons from the program";
	return NULL;
}

void forward_update(struct device *device)
{
	struct dimensions mode = display_mode(device->input);

	if (!device->policy.forward) {
		forward_stop(device);
		return;
	}
	if (reason_against(device)) {
		give_up(device, reason_against(device));
		return;
	}
	if (!device->forward)
		device->forward = memory_new(sizeof(struct forward));

	/* Programs read a device's ranges once, so a new mode needs a new device. */
	struct forward *forward = device->forward;
	if (forward->mirror && memcmp(&mode, &forward->mode, sizeof(mode)) == 0)
		return;
	mirror_destroy(forward->mirror);
	forward->made = false;
	forward->mode = mode;
	forward->mirror =
		mirror_create(device->input->jobs, device->node->events, mode, on_made, device);
}

static int pixel_at(double share, int pixels)
{
	/* Without the nudge, rounding could put a whole coordinate in the pixel before it. */
	return (int)fmin(fmax(share * pixels + 1e-6, 0), pixels - 1);
}

void forward_position(struct device *device)
{
	if (!engage(device))
		return;

	struct scene *scene = device->input->scene;
	const struct pointer *pointer = pointers_find(scene, device_pointer(device));
	if (!pointer)
		return;

	struct forward *forward = device->forward;
	struct calibration back = calibration_turned(360 - device->input->rotate);
	struct position at =
		calibration_place(&back, (struct position){pointer->x / scene->screen.width,
							   pointer->y / scene->screen.height});
	mirror_point(forward->mirror, pixel_at(at.x, forward->mode.width),
		     pixel_at(at.y, forward->mode.height));
}

void forward_key(struct device *device, unsigned code, bool down)
{
	/* Without the grab, the program has had this event already. */
	if (!forward_is_working(device)) {
		engage(device);
		return;
	}
	/* A client, or another device, may have moved the goo since. */
	if (code >= BTN_LEFT && code <= BTN_TASK)
		forward_position(device);
	mirror_send(device->forward->mirror, EV_KEY, code, down);
}

void forward_scroll(struct device *device, unsigned axis, double clicks)
{
	if (!forward_is_working(device))
		return;

	double *scrolled = &device->forward->scrolled[axis == REL_HWHEEL];
	double whole;
	*scrolled = modf(*scrolled + clicks, &whole);
	if (whole != 0)
		mirror_send(device->forward->mirror, EV_REL, axis,
			    (int)fmin(fmax(whole, -127), 127));
}

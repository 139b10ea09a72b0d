#include "daemon/input/forward.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "daemon/input/mirror.h"
#include "daemon/input/nodes/node.h"
#include "daemon/log.h"
#include "daemon/memory.h"
#include "daemon/scene/pointer/pointer.h"

struct forward {
	struct mirror *mirror; /* NULL if there can be none */
	struct dimensions mode;
	bool made;
	bool ready;         /* made, and if it is a copy, set up by udev as its source is */
	bool shared;        /* with the watchdog */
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

bool forward_is_ready(const struct device *device)
{
	return device->forward && device->forward->ready;
}

bool forward_is_working(const struct device *device)
{
	return forward_is_ready(device) && device->grab.phase == GRAB_HELD;
}

int forward_take_new_mirror(struct device *device)
{
	if (!forward_is_ready(device) || device->forward->shared)
		return -1;
	device->forward->shared = true;
	return mirror_fd(device->forward->mirror);
}

const char *forward_hindrance(const struct device *device)
{
	return device->forward ? device->forward->hindrance.message : "";
}

void forward_stop(struct device *device)
{
	struct forward *forward = device->forward;

	if (!forward)
		return;
	device->click.forwarded = false;
	for (size_t slot = 0; slot < FINGERS_MAX; slot++)
		device->fingers[slot].forwarded = false;
	mirror_destroy(forward->mirror);
	free(forward);
	device->forward = NULL;
}

static void give_up(struct device *device, const char *why)
{
	struct forward *stopped = memory_new(sizeof(*stopped));

	problem_set(&stopped->hindrance, 0, "cannot forward: %s", why);
	/* One section often matches a mouse's other nodes too, and that is no fault. */
	if (device_pointer(device) &&
	    strcmp(stopped->hindrance.message, forward_hindrance(device)) != 0)
		log_warning("configuration: %s: %s", device->identity.name,
			    stopped->hindrance.message);
	forward_stop(device);
	device->forward = stopped;
}

static bool land_alike(const struct identity *a, const struct identity *b)
{
	bool alike = a->calibrated == b->calibrated && strcmp(a->output, b->output) == 0;

	for (size_t i = 0; i < 6; i++)
		alike &= a->calibration.m[i] == b->calibration.m[i];
	return alike;
}

void forward_check_copy(struct device *device)
{
	const struct input *input = device->input;
	struct forward *forward = device->forward;

	for (size_t i = 0; forward && forward->made && !forward->ready && i < input->device_count;
	     i++) {
		const struct identity *copy = &input->devices[i]->identity;

		if (!copy->initialized || !mirror_has_node(forward->mirror, copy->syspath))
			continue;
		forward->ready = land_alike(copy, &device->identity);
		if (!forward->ready)
			give_up(device,
				"udev gave its copy another calibration or output. Install "
				"60-ooze-uinput.rules, and type: sudo udevadm control --reload "
				"&& oozectl reload");
		return;
	}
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
	device->forward->ready = device->kind == DEVICE_RELATIVE;
	forward_check_copy(device);
}

/* A grab takes all of a device, so one is refused if its copy would lack a part. */
const char *forward_obstacle(const struct device *device)
{
	const struct node *node = device->node;

	if (device->kind == DEVICE_BUTTONS)
		return "it is not a pointing device";
	if (!device_pointer(device))
		return "it moves no pointer";
	if (node_has(node, EV_KEY, BTN_TOOL_PEN, BTN_TOOL_AIRBRUSH) ||
	    node_has(node, EV_KEY, BTN_STYLUS, BTN_STYLUS2))
		return "it has a pen, which forward would take from the program; pressables are "
		       "shown with pressable=shared, or if it has pointer=none";
	if (device->kind == DEVICE_TOUCH)
		return NULL;
	if (device->kind == DEVICE_ABSOLUTE
		    ? node_has(node, EV_ABS, ABS_Z, ABS_HAT3Y)
		    : node_has_gamepad_buttons(node) || (node_has(node, EV_ABS, ABS_X, ABS_HAT3Y) &&
							 !device->identity.touchpad))
		return "forward would take its sticks or gamepad buttons from the program; "
		       "with pointer=none, pressables are shown all the same";
	return NULL;
}

void forward_update(struct device *device)
{
	bool relative = device->kind == DEVICE_RELATIVE;
	struct dimensions mode = relative ? display_mode(device->input) : (struct dimensions){0};

	if (!device->policy.forward) {
		forward_stop(device);
		return;
	}
	if (forward_obstacle(device)) {
		give_up(device, forward_obstacle(device));
		return;
	}

	/* Programs read a device's ranges once, so a new mode needs a new device. */
	struct forward *forward = device->forward;
	if (forward && forward->mirror && memcmp(&mode, &forward->mode, sizeof(mode)) == 0)
		return;

	enum mirror_kind copy = device->kind == DEVICE_TOUCH ? MIRROR_TOUCH : MIRROR_AIM;
	struct problem before = forward ? forward->hindrance : (struct problem){0};
	forward_stop(device);
	forward = device->forward = memory_new(sizeof(*forward));
	forward->hindrance = before;
	forward->mode = mode;
	forward->mirror = mirror_create(device->node, relative ? MIRROR_POINTER : copy, mode,
					on_made, device);
}

/* A frozen game would not read it, and its compositor drops a client whose socket is full. */
static bool may_send(const struct device *device, const struct stroke *stroke)
{
	return forward_is_working(device) && stroke->forwarded &&
	       device->input->keeping != KEEP_FROZEN;
}

bool forward_takes(const struct device *device, const struct contact *contact)
{
	return forward_is_working(device) && !contact->kept &&
	       device->input->keeping != KEEP_FROZEN;
}

/* Between contacts, the program hears of the pointer wherever it would get a click. */
static bool may_hover(const struct device *device, const struct pointer *pointer)
{
	return forward_is_working(device) && device->input->keeping != KEEP_FROZEN &&
	       !contacts_kept_at(device->input->contacts, pointer->x, pointer->y);
}

static const struct pointer *pointer_of(const struct device *device)
{
	return forward_is_working(device) && device->kind != DEVICE_TOUCH
		       ? pointers_find(device->input->scene, device_pointer(device))
		       : NULL;
}

void forward_position(struct device *device)
{
	const struct pointer *pointer = pointer_of(device);

	if (!pointer || !(device->click.contact.down ? may_send(device, &device->click)
						     : may_hover(device, pointer)))
		return;

	const struct screen *screen = &device->input->scene->screen;
	struct calibration back = calibration_turned(360 - device->input->rotate);
	struct position goo = {pointer->x / screen->width, pointer->y / screen->height};
	mirror_point(device->forward->mirror,
		     device->kind == DEVICE_RELATIVE ? calibration_place(&back, goo) : device->aim);
}

/* A release always goes: the kernel drops it if the press did not. */
void forward_key(struct device *device, unsigned code, bool down, bool is_click)
{
	if (!forward_is_working(device) ||
	    (down &&
	     (is_click ? !may_send(device, &device->click) : device->input->keeping >= KEEP_ALL)))
		return;
	/* A client, or another device, may have moved the goo since. */
	if (is_click)
		forward_position(device);
	mirror_send(device->forward->mirror, EV_KEY, code, down);
}

bool forward_click(struct device *device)
{
	const struct pointer *pointer = pointer_of(device);

	/* A gun's copy is where the gun aims, which is not where a client has put the pointer. */
	if (!pointer || device->click.contact.down || !may_hover(device, pointer) ||
	    (device->kind == DEVICE_ABSOLUTE && pointer->by_client))
		return false;

	bool trigger = !node_has(device->node, EV_KEY, BTN_LEFT, BTN_LEFT) &&
		       device->kind == DEVICE_ABSOLUTE;
	forward_position(device);
	mirror_send(device->forward->mirror, EV_KEY, trigger ? BTN_TRIGGER : BTN_LEFT, 1);
	mirror_send(device->forward->mirror, EV_KEY, trigger ? BTN_TRIGGER : BTN_LEFT, 0);
	return true;
}

void forward_touch(struct device *device, unsigned slot, struct position position)
{
	if (may_send(device, &device->fingers[slot]))
		mirror_touch(device->forward->mirror, slot, &position);
}

void forward_lift(struct device *device, unsigned slot)
{
	if (device->fingers[slot].forwarded)
		mirror_touch(device->forward->mirror, slot, NULL);
	device->fingers[slot].forwarded = false;
}

void forward_scroll(struct device *device, unsigned axis, double clicks)
{
	if (!forward_is_working(device) || device->input->keeping != KEEP_NOTHING)
		return;

	double *scrolled = &device->forward->scrolled[axis == REL_HWHEEL];
	double whole;
	*scrolled = modf(*scrolled + clicks, &whole);
	if (whole != 0)
		mirror_send(device->forward->mirror, EV_REL, axis,
			    (int)fmin(fmax(whole, -127), 127));
}

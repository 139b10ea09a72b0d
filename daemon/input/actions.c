#include "daemon/input/actions.h"

#include <math.h>
#include <string.h>

#include "daemon/input/buttons.h"
#include "daemon/input/changes.h"
#include "daemon/input/forward.h"
#include "daemon/input/keeping.h"
#include "daemon/scene/pointer/pointer.h"

void actions_count(struct device *device)
{
	device->input->active = true;
	device->grab.refused = false;
}

bool actions_follow_session(const struct input *input)
{
	for (size_t i = 0; input->session_has_pointer && i < input->device_count; i++)
		if (forward_is_working(input->devices[i]) &&
		    input->devices[i]->kind != DEVICE_TOUCH)
			return false;
	return input->session_has_pointer;
}

/* A session reads only what libinput does, so a spinner or a joystick gun is still ours. */
static const char *pointer_to_move(const struct device *device)
{
	const char *pointer = device_pointer(device);

	if (pointer && device->pointing && device->grab.phase == GRAB_NONE &&
	    strcmp(pointer, DEFAULT_POINTER) == 0 && actions_follow_session(device->input))
		return NULL;
	return pointer;
}

static void begin_stroke(struct device *device, struct stroke *stroke, const char *pointer,
			 struct position at)
{
	bool grabbed = device->grab.phase == GRAB_HELD;

	/* The window will feed this one, so here it is only followed. */
	if (!grabbed && device_is_heard_by_window(device))
		pointer = NULL;
	changes_begin(device->input);
	contact_begin(device->input->contacts, &stroke->contact, pointer, at.x, at.y, grabbed);
	stroke->forwarded = forward_takes(device, &stroke->contact);
}

/*
 * Input may end a modal, which must still be there when the window reports the contact. That report
 * counts as input. In case it never comes, so does the end of the contact.
 */
static bool is_left_to_window(const struct device *device, const struct stroke *stroke)
{
	return stroke->contact.under_modal && !stroke->contact.kept &&
	       device_is_heard_by_window(device);
}

static void end_stroke(struct device *device, struct stroke *stroke, bool cancelled)
{
	if (is_left_to_window(device, stroke))
		actions_count(device);
	changes_begin(device->input);
	if (cancelled)
		contact_cancel(device->input->contacts, &stroke->contact);
	else
		contact_end(device->input->contacts, &stroke->contact);
}

static void follow_pointer(struct device *device, const char *name)
{
	const struct pointer *pointer = pointers_find(device->input->scene, name);

	if (pointer)
		contact_move(device->input->contacts, &device->click.contact, pointer->x,
			     pointer->y);
	forward_position(device);
}

void actions_move(struct device *device, struct position motion)
{
	const char *pointer = pointer_to_move(device);

	motion = calibration_move(&device->policy.steering, motion);
	if (motion.x == 0 && motion.y == 0)
		return;
	actions_count(device);
	if (!pointer)
		return;
	pointers_nudge(changes_begin(device->input), pointer, motion.x, motion.y);
	follow_pointer(device, pointer);
}

/* Jitter stays near where it began, however long it goes on. */
static bool count_if_moved(struct device *device, struct position *counted, struct position now)
{
	if (hypot(now.x - counted->x, now.y - counted->y) <= device->policy.aim_dead_zone)
		return false;
	*counted = now;
	actions_count(device);
	return true;
}

static struct position on_screen(const struct device *device, struct position position)
{
	const struct screen *screen = &device->input->scene->screen;
	struct position placed = calibration_place(&device->policy.placement, position);

	return (struct position){fmin(fmax(placed.x, 0), 1) * screen->width,
				 fmin(fmax(placed.y, 0), 1) * screen->height};
}

void actions_aim(struct device *device, struct position position)
{
	const char *pointer = pointer_to_move(device);
	struct position at = on_screen(device, position);

	device->aim = position;
	device->aimed |= count_if_moved(device, &device->counted_aim, position);
	if (!pointer || !device->aimed)
		return;
	pointers_place(changes_begin(device->input), pointer, at.x, at.y);
	follow_pointer(device, pointer);
}

void actions_scroll(struct device *device, unsigned axis, double clicks)
{
	if (clicks == 0)
		return;
	actions_count(device);
	forward_scroll(device, axis, clicks);
}

void actions_touch(struct device *device, unsigned slot, int id, struct position position)
{
	const char *pointer = device_pointer(device);
	struct position at = on_screen(device, position);

	if (slot >= FINGERS_MAX)
		return;
	struct stroke *finger = &device->fingers[slot];
	if (!finger->contact.down) {
		begin_stroke(device, finger, pointer, at);
		finger->id = id;
		finger->counted = position;
		if (!is_left_to_window(device, finger))
			actions_count(device);
	}
	forward_touch(device, slot, position);
	count_if_moved(device, &finger->counted, position);
	if (!pointer)
		return;
	pointers_touch(changes_begin(device->input), pointer, finger->id, at.x, at.y);
	contact_move(device->input->contacts, &finger->contact, at.x, at.y);
}

void actions_lift(struct device *device, unsigned slot, bool cancelled)
{
	const char *pointer = device_pointer(device);

	if (slot >= FINGERS_MAX || !device->fingers[slot].contact.down)
		return;
	forward_lift(device, slot);
	end_stroke(device, &device->fingers[slot], cancelled);
	if (pointer)
		pointers_lift(device->input->scene, pointer, device->fingers[slot].id);
}

static void begin_click(struct device *device)
{
	const char *name = device_pointer(device);
	const struct pointer *pointer = name ? pointers_find(device->input->scene, name) : NULL;
	struct position at =
		pointer ? (struct position){pointer->x, pointer->y} : (struct position){-1, -1};

	begin_stroke(device, &device->click, name, at);
	if (name)
		pointers_press(device->input->scene, name, true);
}

static void end_click(struct device *device, bool cancelled)
{
	end_stroke(device, &device->click, cancelled);
	if (device_pointer(device))
		pointers_press(device->input->scene, device_pointer(device), false);
}

/* A bit for each button that presses the goo: a mouse's eight, a trigger and a pen's tip. */
static unsigned button_bit(unsigned code)
{
	if (code >= BTN_LEFT && code <= BTN_TASK)
		return 1U << (code - BTN_LEFT);
	if (code == BTN_TRIGGER)
		return 1U << 8;
	return code == BTN_TOUCH ? 1U << 9 : 0;
}

void actions_key(struct device *device, unsigned code, bool down, int64_t time_us)
{
	unsigned bit = device->kind == DEVICE_BUTTONS ? 0 : button_bit(code);

	if (down && bit && device->kind == DEVICE_ABSOLUTE) {
		device->aimed = true;
		actions_aim(device, device->aim);
	}
	device->buttons_down = down ? device->buttons_down | bit : device->buttons_down & ~bit;
	if (device->buttons_down && !device->click.contact.down)
		begin_click(device);
	if (down && !(bit && is_left_to_window(device, &device->click)))
		actions_count(device);
	forward_key(device, code, down, bit != 0);
	if (!device->buttons_down && device->click.contact.down)
		end_click(device, false);
	buttons_key(device, code, down, time_us);
	if (down)
		keeping_key(device, code);
}

void actions_let_go(struct device *device)
{
	for (unsigned slot = 0; slot < FINGERS_MAX; slot++)
		actions_lift(device, slot, true);
	if (device->click.contact.down)
		end_click(device, true);
	device->buttons_down = 0;
	changes_finish(device->input);
}

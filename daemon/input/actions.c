#include "daemon/input/actions.h"

#include <math.h>
#include <string.h>

#include "daemon/input/forward.h"
#include "daemon/scene/pointer/pointer.h"
#include "daemon/scene/timer/holds.h"

static struct scene *change_scene(struct input *input)
{
	if (!input->changing)
		input->listener.before(input->listener_data);
	input->changing = true;
	return input->scene;
}

void actions_finish(struct input *input)
{
	if (input->active)
		timers_activity(change_scene(input));

	bool changed = input->changing;
	input->active = false;
	input->changing = false;
	if (changed)
		input->listener.after(input->listener_data);
}

void actions_count(struct device *device)
{
	device->input->active = true;
}

bool actions_follow_session(const struct input *input)
{
	for (size_t i = 0; input->session_has_pointer && i < input->device_count; i++)
		if (forward_is_working(input->devices[i]))
			return false;
	return input->session_has_pointer;
}

/* A session reads only what libinput does, so a spinner or a joystick gun is still ours. */
static const char *pointer_to_move(const struct device *device)
{
	const char *pointer = device_pointer(device);

	if (pointer && device->pointing && strcmp(pointer, DEFAULT_POINTER) == 0 &&
	    actions_follow_session(device->input))
		return NULL;
	return pointer;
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
	pointers_nudge(change_scene(device->input), pointer, motion.x, motion.y);
	forward_position(device);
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
	if (pointer && device->aimed)
		pointers_place(change_scene(device->input), pointer, at.x, at.y);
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
	struct contact *finger = &device->fingers[slot];
	if (!finger->down) {
		*finger = (struct contact){.down = true, .id = id, .counted = position};
		actions_count(device);
	}
	count_if_moved(device, &finger->counted, position);
	if (pointer)
		pointers_touch(change_scene(device->input), pointer, finger->id, at.x, at.y);
}

void actions_lift(struct device *device, unsigned slot)
{
	const char *pointer = device_pointer(device);

	if (slot >= FINGERS_MAX || !device->fingers[slot].down)
		return;
	device->fingers[slot].down = false;
	if (pointer)
		pointers_lift(change_scene(device->input), pointer, device->fingers[slot].id);
}

static void set_buttons(struct device *device, unsigned buttons)
{
	const char *pointer = device_pointer(device);

	if (pointer && !buttons != !device->buttons_down)
		pointers_press(change_scene(device->input), pointer, buttons != 0);
	device->buttons_down = buttons;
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
	struct input *input = device->input;
	unsigned bit = button_bit(code);

	if (down)
		actions_count(device);
	if (down && bit && device->kind == DEVICE_ABSOLUTE) {
		device->aimed = true;
		actions_aim(device, device->aim);
	}
	set_buttons(device, down ? device->buttons_down | bit : device->buttons_down & ~bit);
	forward_key(device, code, down);
	for (size_t i = 0; i < device->policy.binding_count; i++) {
		struct binding *binding = &device->policy.bindings[i];

		if (binding->code != code || !binding_take(binding, down, time_us))
			continue;
		actions_finish(input);
		input->listener.request(input->listener_data, binding->name, binding->request);
	}
}

void actions_let_go(struct device *device)
{
	for (unsigned slot = 0; slot < FINGERS_MAX; slot++)
		actions_lift(device, slot);
	set_buttons(device, 0);
	actions_finish(device->input);
}

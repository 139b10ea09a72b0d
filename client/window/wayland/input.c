#include "client/window/wayland/input.h"

#include <sys/param.h>

static void report(struct wayland_input *input, int64_t id, enum window_phase phase, double x,
		   double y)
{
	int column = (int)(x * input->scale_x);
	int row = (int)(y * input->scale_y);

	channel_report_contact(input->channel, id, phase, column, row);
	if (id == CHANNEL_CLICK && input->moves_goo)
		channel_move_pointer(input->channel, column, row, input->buttons_down > 0);
}

static void on_motion(void *data, struct wl_pointer *pointer, uint32_t time_ms, wl_fixed_t x,
		      wl_fixed_t y)
{
	struct wayland_input *input = data;

	input->x = wl_fixed_to_double(x);
	input->y = wl_fixed_to_double(y);
	report(input, CHANNEL_CLICK, WINDOW_MOVE, input->x, input->y);
}

static void on_enter(void *data, struct wl_pointer *pointer, uint32_t serial,
		     struct wl_surface *surface, wl_fixed_t x, wl_fixed_t y)
{
	struct wayland_input *input = data;

	if (input->moves_goo)
		wl_pointer_set_cursor(pointer, serial, NULL, 0, 0);
	on_motion(input, pointer, 0, x, y);
}

static void on_leave(void *data, struct wl_pointer *pointer, uint32_t serial,
		     struct wl_surface *surface)
{
	struct wayland_input *input = data;

	if (input->buttons_down == 0)
		return;
	input->buttons_down = 0;
	report(input, CHANNEL_CLICK, WINDOW_CANCEL, input->x, input->y);
}

static void on_button(void *data, struct wl_pointer *pointer, uint32_t serial, uint32_t time_ms,
		      uint32_t button, uint32_t state)
{
	struct wayland_input *input = data;
	bool down = state == WL_POINTER_BUTTON_STATE_PRESSED;

	input->buttons_down = MAX(input->buttons_down + (down ? 1 : -1), 0);
	if (input->buttons_down == (down ? 1 : 0))
		report(input, CHANNEL_CLICK, down ? WINDOW_DOWN : WINDOW_UP, input->x, input->y);
	if (down && input->on_press)
		input->on_press(input, serial, button);
}

static void on_axis(void *data, struct wl_pointer *pointer, uint32_t time_ms, uint32_t axis,
		    wl_fixed_t value)
{
}

static void on_touch_down(void *data, struct wl_touch *touch, uint32_t serial, uint32_t time_ms,
			  struct wl_surface *surface, int32_t id, wl_fixed_t x, wl_fixed_t y)
{
	if (surface)
		report(data, id, WINDOW_DOWN, wl_fixed_to_double(x), wl_fixed_to_double(y));
}

static void on_touch_up(void *data, struct wl_touch *touch, uint32_t serial, uint32_t time_ms,
			int32_t id)
{
	report(data, id, WINDOW_UP, 0, 0);
}

static void on_touch_motion(void *data, struct wl_touch *touch, uint32_t time_ms, int32_t id,
			    wl_fixed_t x, wl_fixed_t y)
{
	report(data, id, WINDOW_MOVE, wl_fixed_to_double(x), wl_fixed_to_double(y));
}

static void on_touch_frame(void *data, struct wl_touch *touch)
{
}

static void on_touch_cancel(void *data, struct wl_touch *touch)
{
	wayland_input_cancel(data);
}

void wayland_input_cancel(struct wayland_input *input)
{
	input->buttons_down = 0;
	channel_cancel_contacts(input->channel);
}

void wayland_input_follow_seat(struct wayland_input *input, const struct wayland_display *display)
{
	static const struct wl_pointer_listener pointer_listener = {
		.enter = on_enter,
		.leave = on_leave,
		.motion = on_motion,
		.button = on_button,
		.axis = on_axis,
	};
	static const struct wl_touch_listener touch_listener = {
		.down = on_touch_down,
		.up = on_touch_up,
		.motion = on_touch_motion,
		.frame = on_touch_frame,
		.cancel = on_touch_cancel,
	};
	bool has_mouse = display && display->seat_capabilities & WL_SEAT_CAPABILITY_POINTER;
	bool has_touch = display && display->seat_capabilities & WL_SEAT_CAPABILITY_TOUCH;

	if (has_mouse && !input->pointer) {
		input->pointer = wl_seat_get_pointer(display->seat);
		wl_pointer_add_listener(input->pointer, &pointer_listener, input);
	} else if (!has_mouse && input->pointer) {
		wl_pointer_destroy(input->pointer);
		input->pointer = NULL;
		wayland_input_cancel(input);
	}
	if (has_touch && !input->touch) {
		input->touch = wl_seat_get_touch(display->seat);
		wl_touch_add_listener(input->touch, &touch_listener, input);
	} else if (!has_touch && input->touch) {
		wl_touch_destroy(input->touch);
		input->touch = NULL;
		wayland_input_cancel(input);
	}
}

/* The seat's mouse and fingers on a surface, reported to the daemon as contacts. */
#pragma once

#include "client/window/wayland/display.h"

struct wayland_input {
	struct channel *channel;
	double scale_x; /* the window's pixels for each of the surface's units */
	double scale_y;
	bool moves_goo; /* the mouse is the pointer `main` too, and has no cursor of its own */
	void (*on_press)(struct wayland_input *input, uint32_t serial,
			 uint32_t button); /* or NULL */
	double x;                          /* of the mouse, in the surface's units */
	double y;
	int buttons_down;

	/* The rest is private. */
	struct wl_pointer *pointer;
	struct wl_touch *touch;
};

/* Call it after each dispatch, since devices come and go. With NULL, it lets go of them. */
void wayland_input_follow_seat(struct wayland_input *input, const struct wayland_display *display);

/* Ends every contact. Call it when the surface goes, since no event says so then. */
void wayland_input_cancel(struct wayland_input *input);

/*
 * An X window that shows the picture. X does not say when a frame is on the screen, so a frame is
 * done when the server has taken its pixels and a refresh period has passed since the last.
 */
#pragma once

#include "client/window/x11/connection.h"

enum x11_look {
	X11_OPAQUE,
	X11_TRANSLUCENT, /* needs a compositing manager */
	X11_SHAPED,
};

struct x11_surface {
	xcb_window_t window; /* XCB_NONE while there is none */
	enum x11_look look;
	int64_t period_ns;

	/* The rest is private. */
	const struct x11_connection *connection;
	struct picture *picture;
	struct channel *channel;
	uint8_t depth;
	xcb_colormap_t colormap;
	xcb_gcontext_t context;
	uint32_t segment;
	struct shm_buffer buffer;
	pixman_region32_t shape;
	pixman_region32_t exposed;
	int64_t next_frame_ns;
	bool answers_frame; /* the frame that the daemon waits on has been drawn */
};

/* The window is not mapped yet. `events` is an event mask. */
void x11_surface_init(struct x11_surface *surface, const struct x11_connection *connection,
		      const struct session *session, enum x11_look look, xcb_rectangle_t place,
		      uint32_t events);

/* Takes a zeroed one, and leaves it so. */
void x11_surface_finish(struct x11_surface *surface);

void x11_surface_expose(struct x11_surface *surface, const xcb_expose_event_t *event);

/* Draws whatever is due, for a window of this size. */
int x11_surface_present(struct x11_surface *surface, int width, int height, int64_t *wake_ns,
			struct problem *problem);

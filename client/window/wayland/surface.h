/*
 * A wl_surface that shows the picture, at the compositor's pace. A compositor may hold a buffer
 * until it gets the next, so there are several, and each is painted only where it is behind.
 */
#pragma once

#include "client/window/wayland/display.h"

struct wayland_buffer {
	struct shm_buffer memory;
	struct wl_buffer *proxy; /* NULL until it is first needed */
	pixman_region32_t stale;
	bool held;
};

struct wayland_surface {
	struct wl_surface *proxy;     /* NULL while there is none */
	struct wl_callback *callback; /* set until the compositor has drawn the last commit */
	bool drawn;                   /* it has drawn one since this was last cleared */
	bool presented; /* the same, or with `wants_proof` it has reached the screen */
	bool wants_proof;
	bool commit_wanted; /* even with no damage */

	/* The rest is private. */
	struct wayland_display *display;
	struct picture *picture;
	struct channel *channel;
	struct wp_presentation_feedback *feedback;
	struct wayland_buffer buffers[3];
	int width;
	int height;
	bool answers_frame; /* the last commit holds the frame that the daemon waits on */
};

void wayland_surface_init(struct wayland_surface *surface, struct wayland_display *display,
			  const struct session *session);

/* Takes a zeroed one, and leaves it so. */
void wayland_surface_finish(struct wayland_surface *surface);

/* Commits a buffer of this size, if anything is due and the compositor is ready for it. */
int wayland_surface_present(struct wayland_surface *surface, int width, int height,
			    struct problem *problem);

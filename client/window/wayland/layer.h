/* Lays a surface over a whole output, and keeps it above every other. */
#pragma once

#include "client/window/wayland/display.h"

struct wayland_layer {
	struct wl_surface *surface; /* the caller's; NULL while there is none */
	bool configured;            /* the surface may be given a buffer */
	bool needs_commit;          /* the compositor waits for one; the caller clears this */
	bool resized;               /* the output's size has changed, so it must be made anew */
	uint32_t width;             /* in the compositor's units */
	uint32_t height;
	bool closed; /* by the compositor */

	/* The rest is private. */
	struct wayland_display *display;
	struct wl_surface *parent;
	struct zwlr_layer_surface_v1 *role;
	struct wl_buffer *pixel;
	struct xdg_surface *xdg_surface;
	struct xdg_popup *popup;
	struct wp_viewport *viewport;
	struct wl_callback *raising; /* set until the compositor has handled our own raise */
	bool covered;
	int64_t next_raise_ns;
};

int wayland_layer_init(struct wayland_layer *layer, struct wayland_display *display,
		       struct wl_surface *surface, struct wl_output *output,
		       struct problem *problem);

/* Call it before the surface is destroyed. It leaves the layer zeroed. */
void wayland_layer_finish(struct wayland_layer *layer);

/* `region` is of a picture of this size, or NULL for all of it. The surface must have had a buffer.
 */
void wayland_layer_set_input_region(struct wayland_layer *layer, pixman_region32_t *region,
				    int width, int height);

/* Raises it if something may have covered it; if that must wait, `wake_ns` is lowered. */
void wayland_layer_stay_on_top(struct wayland_layer *layer, int64_t *wake_ns);

/* The connection to a compositor: its globals, and its outputs as they come and go. */
#pragma once

#include <wayland-client.h>

#include "client/window/session.h"

struct wayland_output {
	struct wl_list link;
	struct wl_output *proxy;
	uint32_t global; /* never the same for two outputs */
	char name[32];
	int mode_width; /* 0 until it is known */
	int mode_height;
	int transform;
	int scale;
};

/* A global that the compositor lacks is NULL. */
struct wayland_display {
	struct wl_display *connection;
	struct wl_registry *registry;
	struct wl_compositor *compositor;
	struct wl_shm *shm;
	struct wl_seat *seat;
	struct wp_presentation *presentation;
	struct wp_viewporter *viewporter;
	struct zwlr_layer_shell_v1 *layer_shell;
	struct zwlr_output_power_manager_v1 *power;
	struct xdg_wm_base *xdg_shell;
	struct zxdg_decoration_manager_v1 *decorations;
	struct wl_list outputs; /* the oldest first */
	uint32_t seat_capabilities;
};

int wayland_display_init(struct wayland_display *display, struct problem *problem);
void wayland_display_finish(struct wayland_display *display);

/* Takes the events that have come, without waiting. Ends the session if the compositor has gone. */
int wayland_display_dispatch(struct wayland_display *display, struct session *session,
			     struct problem *problem);

/* Sends what it can, and tells the session what to wait for. */
void wayland_display_flush(struct wayland_display *display, struct session *session);

/* Makes a buffer of the memory from shm_buffer_init(), and closes its descriptor. */
struct wl_buffer *wayland_display_share(struct wayland_display *display,
					const struct shm_buffer *memory, int fd, uint32_t format);

/* The output that draws for ooze-window: in a Wayland or X11 session, or in a preview. */
#pragma once

#include "daemon/output/backend.h"
#include "protocol/window.h"

extern const struct backend_ops window_backend;

/*
 * Takes over `socket`, also if it fails. The draw socket's clients are not `trusted`: their windows
 * have a limit of their own, and their mouse restarts no timer.
 */
int window_attach(struct backend *backend, enum window_kind kind, int socket, bool trusted,
		  struct problem *problem);

/* Where the window that has the overlay is to take input, in the pixels of a frame. */
void window_set_input_region(struct backend *backend, pixman_region32_t *region);

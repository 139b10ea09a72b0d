/*
 * Without a compositing manager a pixel is the window's or it is not. A translucent area gets every
 * other row, so that a faint cone still shows and a dimming box does not hide the program. Rows
 * keep the shape to few rectangles, where a chequer pattern would need one for each pixel.
 */
#pragma once

#include <xcb/xcb.h>

#include "client/window/shm-buffer.h"

/*
 * Initialises `opaque` to the pixels of `region` that are to be drawn, and gives those their full
 * colour in the buffer. Fails only without memory.
 */
int shape_harden(struct shm_buffer *buffer, pixman_region32_t *region, pixman_region32_t *opaque);

/* Adds a region to a window's shape, or takes it away: `operation` is of xcb_shape_so_t. */
void shape_send(xcb_connection_t *xcb, xcb_window_t window, uint8_t operation,
		pixman_region32_t *region);

/*
 * Pixels that are on the screen. The display's thread makes a surface and gives it to the
 * loop's, which alone paints and destroys it; the mapping outlives the buffer behind it.
 */
#pragma once

#include "daemon/output/layout.h"
#include "daemon/output/save-under.h"
#include "daemon/render/raster/frame.h"

struct surface {
	struct layout layout;
	uint8_t *mapping; /* from the top left of `area`; NULL if there is a `save_under` */
	size_t mapping_size;
	size_t stride;       /* in bytes */
	pixman_box32_t area; /* in the device's pixels; holds the crop */
	struct save_under
		*save_under; /* NULL for ARGB8888 memory of our own, which is never read */
	bool needs_flush;
	bool is_rarely_repainted; /* it has a `save_under`, but was set aside for the daemon */
	int card;                 /* a descriptor of its own to ask for vblanks on, or -1 */
	uint32_t crtc_id;
};

/* Takes over the mapping. `card` is copied, and may be -1. */
struct surface *surface_create(const struct layout *layout, void *mapping, size_t mapping_size,
			       int card, uint32_t crtc_id);

/* Puts back what was underneath. Takes NULL. */
void surface_destroy(struct surface *surface);

/*
 * Writes a region of the frame, each pixel once, from the top down. The frame must be of the
 * layout's size. Returns whether another program had painted over any of it.
 */
bool surface_paint(struct surface *surface, const struct frame *frame,
		   const pixman_region32_t *region);

/* How the viewer's picture lies on the device's pixels. */
#pragma once

#include <pixman.h>

#include "daemon/output/settings.h"
#include "daemon/screen.h"

struct layout {
	struct screen screen;
	int rotate;
	int width; /* of the device's mode */
	int height;
	pixman_box32_t crop; /* in the viewer's columns and rows; may be empty */
};

struct layout layout_make(const struct output_settings *settings, int width, int height);

bool layout_equal(const struct layout *a, const struct layout *b);
bool layout_is_empty(const struct layout *layout);

/* From the viewer's columns and rows to the device's. */
pixman_box32_t layout_turn_box(const struct layout *layout, pixman_box32_t box);

/* The same for the part of a region that is inside the crop. Initialises `turned`. */
void layout_turn_region(const struct layout *layout, const pixman_region32_t *region,
			pixman_region32_t *turned);

/*
 * Where the device's pixel x,y is in a picture with this stride, and through `step`, how far from
 * it the pixel to its right is.
 */
ptrdiff_t layout_locate(const struct layout *layout, int stride, int x, int y, ptrdiff_t *step);

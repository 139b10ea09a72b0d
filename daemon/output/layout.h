/* How the viewer's picture lies on the device's pixels. */
#pragma once

#include <pixman.h>

#include "daemon/output/settings.h"
#include "daemon/screen.h"

#define LAYOUT_CELLS_A_SIDE 4

struct layout {
	struct screen screen;
	int rotate;
	int width; /* of the device's mode */
	int height;
	pixman_box32_t crop; /* in the viewer's columns and rows; may be empty */
};

static inline bool box_equal(pixman_box32_t a, pixman_box32_t b)
{
	return a.x1 == b.x1 && a.y1 == b.y1 && a.x2 == b.x2 && a.y2 == b.y2;
}

struct layout layout_make(const struct output_settings *settings, int width, int height);

bool layout_equal(const struct layout *a, const struct layout *b);
bool layout_is_empty(const struct layout *layout);

/*
 * For crop=auto the screen is a coarse grid of cells, so that a plane seldom needs another size.
 * The first gives the cells that hold all of a region that is inside the crop, or an empty box.
 * The second gives the part of the crop that is in some cells; if there is none, the whole crop.
 */
pixman_box32_t layout_find_cells(const struct layout *layout, const pixman_region32_t *region);
pixman_box32_t layout_crop_to_cells(const struct layout *layout, pixman_box32_t cells);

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

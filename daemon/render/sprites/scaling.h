/* Pictures at another size, in pixman's premultiplied ARGB with no padding. */
#pragma once

#include <pixman.h>

#include "daemon/render/raster/geometry.h"

/* It has no padding, since it is compared as bytes. */
struct scaling {
	struct box part; /* of the source, in its pixels */
	int columns;     /* that the part becomes */
	int rows;
	int sharp; /* when it grows, its pixels stay square */
};

/* From straight RGBA rows, `width` pixels long. It averages when it shrinks. NULL without memory.
 */
pixman_image_t *scaling_apply(struct scaling scaling, const uint8_t *rgba, int width);

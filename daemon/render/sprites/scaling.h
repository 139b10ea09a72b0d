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

/* Copies what a scaling needs of straight RGBA rows, and makes `part` refer to the copy. */
pixman_image_t *scaling_copy_source(struct scaling *scaling, const uint8_t *rgba, int width);

/* Averages when it shrinks. It takes over `source`. */
pixman_image_t *scaling_apply(struct scaling scaling, pixman_image_t *source);

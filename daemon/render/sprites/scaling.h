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

/* Whether it only cuts out whole pixels. */
bool scaling_is_identity(const struct scaling *scaling);

/* All of the source that an area of the result depends on, and the other way round. */
struct box scaling_source_of(const struct scaling *scaling, struct box result);
struct box scaling_result_of(const struct scaling *scaling, struct box source);

/* Makes `source` read as the result does, by a filter that is quick enough for every frame. */
void scaling_set_quick_filter(const struct scaling *scaling, pixman_image_t *source);

/* From straight RGBA rows, `width` pixels long. It averages when it shrinks. NULL without memory.
 */
pixman_image_t *scaling_apply(struct scaling scaling, const uint8_t *rgba, int width);

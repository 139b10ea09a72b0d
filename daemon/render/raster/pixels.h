/* Room for a sprite's pixels, whose size a client decides. */
#pragma once

#include <pixman.h>

#include "daemon/memory.h"

/* So little is drawn however short memory is: the cache bounds the sum. */
#define PIXELS_USUAL_BYTES ((size_t)1 << 20)

/* Clear premultiplied ARGB with no padding, or NULL if the budget has no room for `copies` of it.
 */
static inline pixman_image_t *pixels_create(int columns, int rows, int copies)
{
	uint64_t bytes = (uint64_t)columns * (uint64_t)rows * 4 * (uint64_t)copies;

	if (bytes > PIXELS_USUAL_BYTES && (bytes > INT32_MAX || !memory_has_room((size_t)bytes)))
		return NULL;
	return pixman_image_create_bits(PIXMAN_a8r8g8b8, columns, rows, NULL, 0);
}

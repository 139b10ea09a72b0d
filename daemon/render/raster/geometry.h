/* Points, boxes and colours, as all of the renderer uses them. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "daemon/view/geometry.h"

/* Each channel of `pixel` times `share` / 255, rounded. */
static inline uint32_t pixel_scale(uint32_t pixel, uint32_t share)
{
	uint32_t even = (pixel & 0x00ff00ff) * share + 0x00800080;
	uint32_t odd = (pixel >> 8 & 0x00ff00ff) * share + 0x00800080;

	even += even >> 8 & 0x00ff00ff;
	odd += odd >> 8 & 0x00ff00ff;
	return (even >> 8 & 0x00ff00ff) | (odd & 0xff00ff00);
}

/* A pixel is premultiplied ARGB; a colour is straight 0xRRGGBBAA, as users write it. */
static inline uint32_t pixel_from_color(uint32_t color)
{
	return pixel_scale(color >> 8 | 0xff000000, color & 0xff);
}

static inline uint32_t pixel_over(uint32_t above, uint32_t below)
{
	return above + pixel_scale(below, 255 - (above >> 24));
}

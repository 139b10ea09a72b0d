/* Points, boxes and colours, as all of the renderer uses them. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

struct spot {
	float x;
	float y;
};

struct box {
	float left;
	float top;
	float right;
	float bottom;
};

/* Unlike fminf() and fmaxf(), these are one instruction everywhere. No NaN gets this far. */
static inline float lesser(float a, float b)
{
	return a < b ? a : b;
}

static inline float greater(float a, float b)
{
	return a > b ? a : b;
}

static inline float between(float value, float low, float high)
{
	return lesser(greater(value, low), high);
}

static inline struct box box_around(struct spot center, float reach_x, float reach_y)
{
	return (struct box){center.x - reach_x, center.y - reach_y, center.x + reach_x,
			    center.y + reach_y};
}

static inline struct box box_union(struct box a, struct box b)
{
	return (struct box){lesser(a.left, b.left), lesser(a.top, b.top), greater(a.right, b.right),
			    greater(a.bottom, b.bottom)};
}

static inline struct box box_common(struct box a, struct box b)
{
	return (struct box){greater(a.left, b.left), greater(a.top, b.top),
			    lesser(a.right, b.right), lesser(a.bottom, b.bottom)};
}

static inline struct spot box_center(struct box box)
{
	return (struct spot){(box.left + box.right) / 2, (box.top + box.bottom) / 2};
}

static inline struct spot box_size(struct box box)
{
	return (struct spot){box.right - box.left, box.bottom - box.top};
}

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

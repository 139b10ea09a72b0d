/* Points and boxes on the screen. */
#pragma once

#include <math.h>
#include <stdbool.h>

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

#define BOX_EVERYWHERE ((struct box){-INFINITY, -INFINITY, INFINITY, INFINITY})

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

static inline bool box_is_empty(struct box box)
{
	return box.left >= box.right || box.top >= box.bottom;
}

static inline bool box_holds(struct box outer, struct box inner)
{
	return outer.left <= inner.left && outer.top <= inner.top && outer.right >= inner.right &&
	       outer.bottom >= inner.bottom;
}

static inline struct spot box_center(struct box box)
{
	return (struct spot){(box.left + box.right) / 2, (box.top + box.bottom) / 2};
}

static inline struct spot box_size(struct box box)
{
	return (struct spot){box.right - box.left, box.bottom - box.top};
}

/*
 * What the vector kernels are written with. A file that includes this defines LANES and
 * KERNEL_TARGET, and the operations that GCC's vector extensions lack if it can.
 */
#pragma once

#include <math.h>

#include "daemon/render/raster/kernels.h"

typedef float floats __attribute__((vector_size(LANES * 4)));
typedef int32_t integers __attribute__((vector_size(LANES * 4)));
typedef uint32_t pixels __attribute__((vector_size(LANES * 4)));
typedef uint16_t channels __attribute__((vector_size(LANES * 4)));
typedef int16_t shorts __attribute__((vector_size(LANES * 4)));
typedef shorts stored_shorts __attribute__((may_alias));
typedef floats stored_floats __attribute__((aligned(4), may_alias));
typedef pixels stored_pixels __attribute__((aligned(4), may_alias));

#define HELPER static inline __attribute__((always_inline)) KERNEL_TARGET
#define KERNEL static KERNEL_TARGET
#define UNROLLED _Pragma("GCC unroll 8")

#define FLOATS_AT(array, row, column) (*(stored_floats *)&(array)[(row)*TILE_WIDTH + (column)])
#define PIXELS_AT(array, row, column) (*(stored_pixels *)&(array)[(row)*TILE_WIDTH + (column)])
#define SHORTS_AT(array, row, column) (*(stored_shorts *)&(array)[(row)*TILE_WIDTH + (column)])

#ifndef vector_min
#define LANEWISE(expression)                                                                       \
	for (int i = 0; i < LANES; i++)                                                            \
		a[i] = (expression);                                                               \
	return a

HELPER floats vector_min(floats a, floats b)
{
	LANEWISE(lesser(a[i], b[i]));
}

HELPER floats vector_max(floats a, floats b)
{
	LANEWISE(greater(a[i], b[i]));
}

HELPER floats vector_sqrt(floats a)
{
	LANEWISE(sqrtf(a[i]));
}
#endif

#ifndef pixels_min
HELPER pixels pixels_min(pixels a, pixels b)
{
	pixels less = (pixels)(a < b);

	return (a & less) | (b & ~less);
}
#endif

#ifndef shorts_min
HELPER shorts shorts_min(shorts a, shorts b)
{
	return (a & (a < b)) | (b & (a >= b));
}

HELPER shorts shorts_max(shorts a, shorts b)
{
	return (a & (a > b)) | (b & (a <= b));
}
#endif

/* These only spare an instruction or two. For the first two, one operand must not be negative. */
#ifndef positive_min
#define positive_min vector_min
#define positive_max vector_max

HELPER bool any_bit(shorts a)
{
	pixels words = (pixels)a;

	return (words[0] | words[1] | words[2] | words[3]) != 0;
}

/* A copy of one half of each 32 bits in both. */
#define spread_low(a) ((channels)(((pixels)(a)&0xffff) | (pixels)(a) << 16))
#define spread_high(a) ((channels)((pixels)(a) >> 16 | ((pixels)(a)&0xffff0000)))
#define join_halves(a, b) ((shorts)(((a)&0xffff) | (b) << 16))
#endif

HELPER floats splat(float value)
{
	return value - (floats){0};
}

HELPER floats vector_abs(floats value)
{
	return (floats)((integers)value & INT32_MAX);
}

/* From 0 to `most`, which must not be negative. */
HELPER floats up_to(floats value, floats most)
{
	return positive_min(positive_max(value, splat(0)), most);
}

HELPER floats saturate(floats value)
{
	return up_to(value, splat(1));
}

static const float counting[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};

HELPER floats grid_x(struct grid grid, int column)
{
	return grid.x + FLOATS_AT(counting, 0, column) * grid.step_x;
}

/* What depends on y alone is worked out for several rows at once, and kept in memory. */
HELPER floats grid_y(struct grid grid, int row)
{
	return grid.y + FLOATS_AT(counting, 0, row) * grid.step_y;
}

#define FOR_COLUMNS(column) UNROLLED for (int column = 0; column < TILE_WIDTH; column += LANES)
#define FOR_ROWS(row) UNROLLED for (int row = 0; row < TILE_HEIGHT; row++)
#define FOR_PIXELS(row, column)                                                                    \
	for (ptrdiff_t row = 0; row < TILE_HEIGHT; row++)                                          \
		FOR_COLUMNS(column)
#define FOR_ROW_VECTORS(row) UNROLLED for (int row = 0; row < TILE_HEIGHT; row += LANES)

/* Pixels are worked on as two halves, blue with red and green with alpha, in 16 bits a channel. */
HELPER channels even_channels(pixels value)
{
	return (channels)value & 0xff;
}

HELPER channels odd_channels(pixels value)
{
	return (channels)value >> 8;
}

#ifndef for_both_channels
HELPER channels for_both_channels(pixels value)
{
	return (channels)(value | value << 16);
}
#endif

/* Takes the high byte of each channel. */
HELPER pixels join_channels(channels even, channels odd)
{
	return (pixels)(even >> 8 | (odd & 0xff00));
}

/* From 0 to 256. */
HELPER channels weight_of(floats cover)
{
	return for_both_channels((pixels) __builtin_convertvector(cover * 256 + 0.5F, integers));
}

HELPER pixels vector_over(pixels above, pixels below)
{
	channels share = for_both_channels(~above >> 24);
	channels even = even_channels(below) * share + 128;
	channels odd = odd_channels(below) * share + 128;

	return above + join_channels(even + (even >> 8), odd + (odd >> 8));
}

#ifndef channels_weighted
/* The value is at most 255, and the weight at most 256. */
HELPER channels channels_weighted(channels value, channels weight)
{
	return (value * weight + 128) >> 8;
}
#endif

HELPER pixels weighted(pixels value, channels weight)
{
	return (pixels)(channels_weighted(even_channels(value), weight) |
			channels_weighted(odd_channels(value), weight) << 8);
}

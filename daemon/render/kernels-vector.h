/*
 * The kernels in GCC's vector extensions. A file that includes this defines LANES, KERNELS,
 * KERNELS_NAME and KERNEL_TARGET, and the three operations that the extensions lack if it can.
 * kernels-scalar.c says the same one pixel at a time.
 */
#pragma once

#include <math.h>

#include "daemon/render/kernels.h"

typedef float floats __attribute__((vector_size(LANES * 4), aligned(4), may_alias));
typedef int32_t integers __attribute__((vector_size(LANES * 4)));
typedef uint32_t pixels __attribute__((vector_size(LANES * 4), aligned(4), may_alias));
typedef uint16_t channels __attribute__((vector_size(LANES * 4)));

#define HELPER static inline __attribute__((always_inline)) KERNEL_TARGET
#define KERNEL static KERNEL_TARGET
#define UNROLLED _Pragma("GCC unroll 8")

#define FLOATS_AT(array, row, column) (*(floats *)&(array)[(row)*TILE_WIDTH + (column)])
#define PIXELS_AT(target, row, column)                                                             \
	(*(pixels *)&(target).pixels[(ptrdiff_t)(row) * (target).stride + (column)])

/* As many rows as leave their running results in registers. */
#define ROWS_AT_ONCE 4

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

HELPER floats splat(float value)
{
	return value - (floats){0};
}

HELPER floats vector_abs(floats value)
{
	return (floats)((integers)value & INT32_MAX);
}

HELPER floats saturate(floats value)
{
	return vector_min(vector_max(value, splat(0)), splat(1));
}

HELPER floats grid_x(struct grid grid, int column)
{
	static const float columns[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};

	return grid.x + FLOATS_AT(columns, 0, column) * grid.step_x;
}

HELPER floats grid_y(struct grid grid, int row)
{
	return splat(grid.y + (float)row * grid.step_y);
}

HELPER void discs_block(const struct disc *discs, size_t count, struct grid grid, int top,
			int column, struct mask *outer, struct mask *inner)
{
	floats x = grid_x(grid, column);
	floats most_outer[ROWS_AT_ONCE] = {0};
	floats most_inner[ROWS_AT_ONCE] = {0};

	for (const struct disc *disc = discs; disc < discs + count; disc++) {
		floats dx = x - disc->center.x;

		UNROLLED
		for (int i = 0; i < ROWS_AT_ONCE; i++) {
			floats dy = grid_y(grid, top + i) - disc->center.y;
			floats square = dx * dx + dy * dy;

			most_outer[i] = vector_max(most_outer[i],
						   disc->outer.peak - disc->outer.slope * square);
			most_inner[i] = vector_max(most_inner[i],
						   disc->inner.peak - disc->inner.slope * square);
		}
	}
	UNROLLED
	for (int i = 0; i < ROWS_AT_ONCE; i++) {
		FLOATS_AT(outer->at, top + i, column) = vector_min(most_outer[i], splat(1));
		FLOATS_AT(inner->at, top + i, column) = vector_min(most_inner[i], splat(1));
	}
}

KERNEL void vector_discs(const struct disc *discs, size_t count, struct grid grid,
			 struct mask *outer, struct mask *inner)
{
	for (int top = 0; top < TILE_HEIGHT; top += ROWS_AT_ONCE)
		for (int column = 0; column < TILE_WIDTH; column += LANES)
			discs_block(discs, count, grid, top, column, outer, inner);
}

/* `x` and `y` are measured outwards from the centre of the nearest corner's arc. */
HELPER floats contour_distance(struct contour contour, floats x, floats y, bool stretched)
{
	floats out_x = vector_max(x, splat(0));
	floats out_y = vector_max(y, splat(0));
	floats square = out_x * out_x + out_y * out_y;
	floats distance =
		vector_sqrt(square) + vector_min(vector_max(x, y), splat(0)) - contour.radius;

	if (contour.thickness > 0)
		distance = vector_max(distance, -contour.thickness - distance);
	if (stretched) {
		floats slope_x = out_x * contour.shrink.x;
		floats slope_y = out_y * contour.shrink.y;
		distance *= vector_sqrt((square + 1e-9F) /
					(slope_x * slope_x + slope_y * slope_y + 1e-9F));
	}
	return distance;
}

KERNEL void vector_contour(const struct contour *shape, struct grid grid, struct mask *out)
{
	const struct contour contour = *shape;
	bool stretched = contour.shrink.x != contour.shrink.y;

	for (int column = 0; column < TILE_WIDTH; column += LANES) {
		floats x = vector_abs(grid_x(grid, column)) * contour.shrink.x -
			   (contour.half_width - contour.radius);

		UNROLLED
		for (int row = 0; row < TILE_HEIGHT; row++) {
			floats y = vector_abs(grid_y(grid, row)) * contour.shrink.y -
				   (contour.half_height - contour.radius);

			FLOATS_AT(out->at, row, column) =
				saturate(0.5F - contour_distance(contour, x, y, stretched));
		}
	}
}

HELPER floats half_plane_cover(struct half_plane side, floats x, floats y)
{
	return saturate(x * side.normal.x + side.offset + y * side.normal.y);
}

KERNEL void vector_cut(const struct cut *shape, struct grid grid, const struct mask *in,
		       struct mask *out)
{
	const struct cut cut = *shape;

	for (int column = 0; column < TILE_WIDTH; column += LANES) {
		floats x = grid_x(grid, column);

		UNROLLED
		for (int row = 0; row < TILE_HEIGHT; row++) {
			floats a = half_plane_cover(cut.sides[0], x, grid_y(grid, row));
			floats b = half_plane_cover(cut.sides[1], x, grid_y(grid, row));
			floats cover =
				cut.narrow ? vector_max(a + b - 1, splat(0)) : vector_min(a, b);

			if (cut.inverted)
				cover = 1 - cover;
			FLOATS_AT(out->at, row, column) = FLOATS_AT(in->at, row, column) * cover;
		}
	}
}

HELPER floats stroke_square(const struct stroke *stroke, floats x, floats y)
{
	floats dx = x - stroke->from.x;
	floats dy = y - stroke->from.y;
	floats along =
		saturate((dx * stroke->step.x + dy * stroke->step.y) * stroke->inverse_square);

	dx -= along * stroke->step.x;
	dy -= along * stroke->step.y;
	return dx * dx + dy * dy;
}

KERNEL void vector_strokes(const struct stroke *strokes, size_t count, const float radii[2],
			   struct grid grid, struct mask *outer, struct mask *inner)
{
	for (int column = 0; column < TILE_WIDTH; column += LANES) {
		floats x = grid_x(grid, column);
		floats least[TILE_HEIGHT];

		UNROLLED
		for (int row = 0; row < TILE_HEIGHT; row++)
			least[row] = splat(INFINITY);
		for (size_t i = 0; i < count; i++) {
			UNROLLED
			for (int row = 0; row < TILE_HEIGHT; row++)
				least[row] =
					vector_min(least[row], stroke_square(&strokes[i], x,
									     grid_y(grid, row)));
		}
		UNROLLED
		for (int row = 0; row < TILE_HEIGHT; row++) {
			floats cover = 0.5F - vector_sqrt(least[row]);

			FLOATS_AT(outer->at, row, column) = saturate(cover + radii[0]);
			FLOATS_AT(inner->at, row, column) = saturate(cover + radii[1]);
		}
	}
}

KERNEL void vector_accumulate(const float *changes, float *carry, struct mask *out)
{
	for (int column = 0; column < TILE_WIDTH; column += LANES) {
		floats sum = FLOATS_AT(carry, 0, column);

		UNROLLED
		for (int row = 0; row < TILE_HEIGHT; row++) {
			sum += FLOATS_AT(changes, row, column);
			FLOATS_AT(out->at, row, column) = vector_min(vector_abs(sum), splat(1));
		}
		FLOATS_AT(carry, 0, column) = sum + FLOATS_AT(changes, TILE_HEIGHT, column);
	}
}

KERNEL void vector_fill(struct target target, uint32_t pixel)
{
	UNROLLED
	for (int row = 0; row < TILE_HEIGHT; row++) {
		UNROLLED
		for (int column = 0; column < TILE_WIDTH; column += LANES)
			PIXELS_AT(target, row, column) = pixel + (pixels){0};
	}
}

/* Pixels are worked on as two halves, blue with red and green with alpha, in 16 bits a channel. */
HELPER channels even_channels(pixels value)
{
	return (channels)value & 0xff;
}

HELPER channels odd_channels(pixels value)
{
	return (channels)value >> 8;
}

HELPER channels for_both_channels(pixels value)
{
	return (channels)(value | value << 16);
}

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

HELPER void store(struct target target, int row, int column, pixels value)
{
	PIXELS_AT(target, row, column) =
		target.blend ? vector_over(value, PIXELS_AT(target, row, column)) : value;
}

KERNEL void vector_paint(struct target target, const struct coat *coat)
{
	const float *outer = coat->outer->at;
	const float *inner = coat->inner->at;
	pixels outer_pixel = coat->outer_pixel + (pixels){0};
	pixels inner_pixel = coat->inner_pixel + (pixels){0};

	for (int row = 0; row < TILE_HEIGHT; row++) {
		UNROLLED
		for (int column = 0; column < TILE_WIDTH; column += LANES) {
			floats whole = FLOATS_AT(outer, row, column);
			channels in = weight_of(vector_min(FLOATS_AT(inner, row, column), whole));
			channels out = weight_of(whole) - in;
			channels even =
				even_channels(outer_pixel) * out + even_channels(inner_pixel) * in;
			channels odd =
				odd_channels(outer_pixel) * out + odd_channels(inner_pixel) * in;

			store(target, row, column, join_channels(even + 128, odd + 128));
		}
	}
}

KERNEL void vector_paint_image(struct target target, const uint32_t *image, const struct mask *mask)
{
	for (int row = 0; row < TILE_HEIGHT; row++) {
		UNROLLED
		for (int column = 0; column < TILE_WIDTH; column += LANES) {
			pixels value = *(const pixels *)&image[row * TILE_WIDTH + column];
			channels weight = weight_of(FLOATS_AT(mask->at, row, column));

			store(target, row, column,
			      join_channels(even_channels(value) * weight + 128,
					    odd_channels(value) * weight + 128));
		}
	}
}

const struct kernels KERNELS = {
	.name = KERNELS_NAME,
	.discs = vector_discs,
	.contour = vector_contour,
	.cut = vector_cut,
	.strokes = vector_strokes,
	.accumulate = vector_accumulate,
	.fill = vector_fill,
	.paint = vector_paint,
	.paint_image = vector_paint_image,
};

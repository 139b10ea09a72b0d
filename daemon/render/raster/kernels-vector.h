/*
 * The kernels in GCC's vector extensions. A file that includes this defines LANES, KERNELS,
 * KERNELS_NAME and KERNEL_TARGET, and the operations that the extensions lack if it can.
 * tests/unit/kernels-scalar.c says the same one pixel at a time.
 */
#pragma once

#include <math.h>

#include "daemon/render/raster/kernels.h"

typedef float floats __attribute__((vector_size(LANES * 4)));
typedef int32_t integers __attribute__((vector_size(LANES * 4)));
typedef uint32_t pixels __attribute__((vector_size(LANES * 4)));
typedef uint16_t channels __attribute__((vector_size(LANES * 4)));
typedef floats stored_floats __attribute__((aligned(4), may_alias));
typedef pixels stored_pixels __attribute__((aligned(4), may_alias));

#define HELPER static inline __attribute__((always_inline)) KERNEL_TARGET
#define KERNEL static KERNEL_TARGET
#define UNROLLED _Pragma("GCC unroll 8")

#define FLOATS_AT(array, row, column) (*(stored_floats *)&(array)[(row)*TILE_WIDTH + (column)])
#define PIXELS_AT(array, row, column) (*(stored_pixels *)&(array)[(row)*TILE_WIDTH + (column)])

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

/* What each disc loses in each row. */
struct disc_rows {
	float loss[2][TILE_HEIGHT];
};

HELPER void discs_column(const struct disc *discs, const struct disc_rows *rows, size_t count,
			 floats x, int layer, float *out)
{
	floats most[TILE_HEIGHT];

	FOR_ROWS(row)
		most[row] = splat(0);
	for (size_t i = 0; i < count; i++) {
		struct falloff falloff = layer ? discs[i].inner : discs[i].outer;
		floats dx = x - discs[i].center.x;
		floats cover = falloff.peak - falloff.slope * (dx * dx);

		FOR_ROWS(row)
			most[row] = vector_max(most[row], cover - rows[i].loss[layer][row]);
	}
	FOR_ROWS(row)
		FLOATS_AT(out, row, 0) = vector_min(most[row], splat(1));
}

KERNEL void vector_discs(const struct disc *discs, size_t count, const struct grid *grid,
			 struct mask *outer, struct mask *inner)
{
	struct disc_rows rows[DISCS_MAX];

	for (size_t i = 0; i < count; i++) {
		FOR_ROW_VECTORS(row) {
			floats dy = grid_y(*grid, row) - discs[i].center.y;

			FLOATS_AT(rows[i].loss[0], 0, row) = discs[i].outer.slope * (dy * dy);
			FLOATS_AT(rows[i].loss[1], 0, row) = discs[i].inner.slope * (dy * dy);
		}
	}
	for (int column = 0; column < TILE_WIDTH; column += LANES) {
		discs_column(discs, rows, count, grid_x(*grid, column), 0, outer->at + column);
		discs_column(discs, rows, count, grid_x(*grid, column), 1, inner->at + column);
	}
}

/* The compiler makes a loop for each form, without the steps that it has no use for. */
enum contour_form {
	FORM_SHARP,
	FORM_CIRCLE,
	FORM_ROUNDED,
	FORM_STRETCHED
};

/* `x` and `y` are measured outwards from the centre of the nearest corner's arc. */
HELPER floats contour_distance(struct contour contour, floats x, floats y, enum contour_form form)
{
	if (form == FORM_SHARP)
		return vector_max(x, y);
	if (form == FORM_CIRCLE)
		return vector_sqrt(x * x + y * y) - contour.radius;

	floats out_x = vector_max(x, splat(0));
	floats out_y = vector_max(y, splat(0));
	return vector_sqrt(out_x * out_x + out_y * out_y) + vector_min(vector_max(x, y), splat(0)) -
	       contour.radius;
}

/* How far on the screen a unit of distance from a shrunk circle is. */
HELPER floats contour_stretch(struct contour contour, floats x, floats y)
{
	floats slope_x = x * contour.shrink.x;
	floats slope_y = y * contour.shrink.y;

	return vector_sqrt((x * x + y * y + 1e-9F) /
			   (slope_x * slope_x + slope_y * slope_y + 1e-9F));
}

HELPER void contour_in_form(struct contour contour, struct grid grid, struct mask *out,
			    enum contour_form form, bool hollow)
{
	float ys[TILE_HEIGHT];

	FOR_ROW_VECTORS(row)
		FLOATS_AT(ys, 0, row) = vector_abs(grid_y(grid, row)) * contour.shrink.y -
					(contour.half_height - contour.radius);
	for (int column = 0; column < TILE_WIDTH; column += LANES) {
		floats x = vector_abs(grid_x(grid, column)) * contour.shrink.x -
			   (contour.half_width - contour.radius);

		FOR_ROWS(row) {
			floats distance = contour_distance(contour, x, splat(ys[row]), form);

			if (hollow)
				distance = vector_max(distance, -contour.thickness - distance);
			if (form == FORM_STRETCHED)
				distance *= contour_stretch(contour, x, splat(ys[row]));
			FLOATS_AT(out->at, row, column) = saturate(0.5F - distance);
		}
	}
}

HELPER void contour_of_form(const struct contour *contour, const struct grid *grid,
			    struct mask *out, enum contour_form form)
{
	if (contour->thickness > 0)
		contour_in_form(*contour, *grid, out, form, true);
	else
		contour_in_form(*contour, *grid, out, form, false);
}

KERNEL void vector_contour(const struct contour *contour, const struct grid *grid, struct mask *out)
{
	if (contour->shrink.x != contour->shrink.y)
		contour_of_form(contour, grid, out, FORM_STRETCHED);
	else if (contour->radius == 0)
		contour_of_form(contour, grid, out, FORM_SHARP);
	else if (contour->radius == contour->half_width && contour->radius == contour->half_height)
		contour_of_form(contour, grid, out, FORM_CIRCLE);
	else
		contour_of_form(contour, grid, out, FORM_ROUNDED);
}

/* What each side of a cut makes of a column and of a row; its coverage is their sum. */
struct cut_terms {
	float by_column[2][TILE_WIDTH];
	float by_row[2][TILE_HEIGHT];
};

HELPER void find_cut_terms(const struct cut *cut, struct grid grid, struct cut_terms *terms)
{
	UNROLLED
	for (int i = 0; i < 2; i++) {
		struct half_plane side = cut->sides[i];

		FOR_COLUMNS(column)
			FLOATS_AT(terms->by_column[i], 0, column) =
				grid_x(grid, column) * side.normal.x + side.offset;
		FOR_ROW_VECTORS(row)
			FLOATS_AT(terms->by_row[i], 0, row) = grid_y(grid, row) * side.normal.y;
	}
}

HELPER floats cut_cover(const struct cut_terms *terms, ptrdiff_t row, int column, bool narrow,
			bool inverted)
{
	floats a = FLOATS_AT(terms->by_column[0], 0, column) + terms->by_row[0][row];
	floats b = FLOATS_AT(terms->by_column[1], 0, column) + terms->by_row[1][row];
	floats cover = saturate(vector_min(a, b));

	if (narrow)
		cover = vector_max(vector_min(a, splat(1)) + vector_min(b, splat(1)) - 1, splat(0));
	return inverted ? 1 - cover : cover;
}

/* Has the compiler make a loop for each form of a cut. */
#define IN_FORM_OF(cut, function, ...)                                                             \
	((cut)->narrow     ? (cut)->inverted ? function(__VA_ARGS__, true, true)                   \
					     : function(__VA_ARGS__, true, false)                  \
	     : (cut)->inverted ? function(__VA_ARGS__, false, true)                                \
			   : function(__VA_ARGS__, false, false))

HELPER void cut_mask(const struct cut_terms *terms, const struct mask *in, struct mask *out,
		     bool narrow, bool inverted)
{
	FOR_PIXELS(row, column)
		FLOATS_AT(out->at, row, column) = FLOATS_AT(in->at, row, column) *
						  cut_cover(terms, row, column, narrow, inverted);
}

KERNEL void vector_cut(const struct cut *cut, const struct grid *grid, const struct mask *in,
		       struct mask *out)
{
	struct cut_terms terms;

	find_cut_terms(cut, *grid, &terms);
	IN_FORM_OF(cut, cut_mask, &terms, in, out);
}

/* In the stroke's own axes, the distance is what is left after sliding along it. */
HELPER void stroke_rows(const struct stroke *stroke, floats x, const float *ys,
			floats least[TILE_HEIGHT])
{
	floats dx = x - stroke->from.x;
	floats along_x = dx * stroke->direction.x;
	floats across_x = dx * stroke->direction.y;

	FOR_ROWS(row) {
		float dy = ys[row] - stroke->from.y;
		floats along = along_x + dy * stroke->direction.y;
		floats across = across_x - dy * stroke->direction.x;

		along -= vector_min(vector_max(along, splat(0)), splat(stroke->length));
		least[row] = vector_min(least[row], along * along + across * across);
	}
}

KERNEL void vector_strokes(const struct stroke *strokes, size_t count, const float radii[2],
			   const struct grid *grid, struct mask *outer, struct mask *inner)
{
	float ys[TILE_HEIGHT];

	FOR_ROW_VECTORS(row)
		FLOATS_AT(ys, 0, row) = grid_y(*grid, row);
	for (int column = 0; column < TILE_WIDTH; column += LANES) {
		floats least[TILE_HEIGHT];

		FOR_ROWS(row)
			least[row] = splat(INFINITY);
		for (size_t i = 0; i < count; i++)
			stroke_rows(&strokes[i], grid_x(*grid, column), ys, least);
		FOR_ROWS(row) {
			floats cover = 0.5F - vector_sqrt(least[row]);

			FLOATS_AT(outer->at, row, column) = saturate(cover + radii[0]);
			FLOATS_AT(inner->at, row, column) = saturate(cover + radii[1]);
		}
	}
}

HELPER floats vector_between(floats value, floats low, floats high)
{
	return vector_min(vector_max(value, low), high);
}

KERNEL void vector_edge(const struct edge *shape, bool from_above, const struct cells *in,
			struct cells *out)
{
	const struct edge edge = *shape;

	for (int column = 0; column < TILE_WIDTH; column += LANES) {
		/* A steep or short edge is in few of the columns. */
		if (edge.end_x <= (float)column || edge.from.x >= (float)(column + LANES)) {
			for (int row = 0; in != out && row <= TILE_HEIGHT; row++)
				FLOATS_AT(out->at, row, column) = FLOATS_AT(in->at, row, column);
			continue;
		}

		floats x = FLOATS_AT(counting, 0, column);
		floats left = vector_between(x, splat(edge.from.x), splat(edge.end_x));
		floats right = vector_between(x + 1, splat(edge.from.x), splat(edge.end_x));
		floats left_y = edge.from.y + (left - edge.from.x) * edge.slope;
		floats right_y = edge.from.y + (right - edge.from.x) * edge.slope;
		floats top = vector_min(left_y, right_y);
		floats bottom = vector_max(vector_max(left_y, right_y), top + EDGE_THICKNESS);
		floats width_per_row = (right - left) * edge.sign / (bottom - top);
		floats upper = vector_between(splat(0), top, bottom);
		floats above = from_above ? (upper - top) * width_per_row : splat(0);

		FOR_ROWS(row) {
			floats lower = vector_between(splat((float)row + 1), top, bottom);
			floats width = (lower - upper) * width_per_row;

			FLOATS_AT(out->at, row, column) =
				FLOATS_AT(in->at, row, column) +
				(above + width * ((float)row + 1 - (upper + lower) * 0.5F));
			above += width;
			upper = lower;
		}
		FLOATS_AT(out->at, TILE_HEIGHT, column) =
			FLOATS_AT(in->at, TILE_HEIGHT, column) + above;
	}
}

KERNEL enum cover vector_resolve(const struct cells *cells, float *carry, struct mask *out)
{
	floats least = splat(1);
	floats most = splat(0);

	FOR_COLUMNS(column) {
		floats above = FLOATS_AT(carry, 0, column);

		FOR_ROWS(row) {
			floats cover = vector_min(
				vector_abs(above + FLOATS_AT(cells->at, row, column)), splat(1));

			FLOATS_AT(out->at, row, column) = cover;
			least = vector_min(least, cover);
			most = vector_max(most, cover);
		}
		FLOATS_AT(carry, 0, column) = above + FLOATS_AT(cells->at, TILE_HEIGHT, column);
	}

	float lowest = 1;
	float highest = 0;
	UNROLLED
	for (int i = 0; i < LANES; i++) {
		lowest = lesser(lowest, least[i]);
		highest = greater(highest, most[i]);
	}
	return cover_between(lowest, highest);
}

KERNEL void vector_fill(uint32_t *tile, uint32_t pixel)
{
	FOR_ROWS(row)
		FOR_COLUMNS(column)
			PIXELS_AT(tile, row, column) = pixel + (pixels){0};
}

KERNEL void vector_show(const struct tile_state *states, int count, const uint32_t *blocks,
			uint32_t *out, ptrdiff_t stride)
{
	for (const struct tile_state *state = states; state < states + count; state++) {
		if (state->block) {
			const uint32_t *tile = blocks + (size_t)(state->block - 1) * TILE_AREA;

			FOR_ROWS(row)
				FOR_COLUMNS(column)
					PIXELS_AT(out + row * stride, 0, column) =
						PIXELS_AT(tile, row, column);
		} else {
			pixels flat = state->shown + (pixels){0};

			FOR_ROWS(row)
				FOR_COLUMNS(column)
					PIXELS_AT(out + row * stride, 0, column) = flat;
		}
		out += TILE_WIDTH;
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

HELPER pixels weighted(pixels value, channels weight)
{
	return join_channels(even_channels(value) * weight + 128,
			     odd_channels(value) * weight + 128);
}

/* `part` of the `whole` coverage is the inner pixel's. */
HELPER pixels mixed(uint32_t outer_pixel, uint32_t inner_pixel, floats whole, floats part)
{
	pixels outer = outer_pixel + (pixels){0};
	pixels inner = inner_pixel + (pixels){0};
	channels in = weight_of(part);
	channels out = weight_of(whole) - in;

	return join_channels(even_channels(outer) * out + even_channels(inner) * in + 128,
			     odd_channels(outer) * out + odd_channels(inner) * in + 128);
}

HELPER pixels coat_pixels(struct coat coat, ptrdiff_t row, int column)
{
	floats whole = FLOATS_AT(coat.outer->at, row, column);

	return mixed(coat.outer_pixel, coat.inner_pixel, whole,
		     vector_min(FLOATS_AT(coat.inner->at, row, column), whole));
}

/* Writes `value`, which is in terms of `row` and `column`, over the target. */
#define PAINT(target, value)                                                                       \
	do {                                                                                       \
		if ((target).blend)                                                                \
			FOR_PIXELS(row, column)                                                    \
				PIXELS_AT((target).pixels, row, column) = vector_over(             \
					value, PIXELS_AT((target).pixels, row, column));           \
		else                                                                               \
			FOR_PIXELS(row, column)                                                    \
				PIXELS_AT((target).pixels, row, column) = value;                   \
	} while (0)

HELPER pixels shade(uint32_t pixel, floats cover)
{
	return weighted(pixel + (pixels){0}, weight_of(cover));
}

KERNEL void vector_paint_flat(struct paint_target target, uint32_t pixel, const struct mask *mask)
{
	PAINT(target, shade(pixel, FLOATS_AT(mask->at, row, column)));
}

HELPER void paint_cut(struct paint_target target, uint32_t pixel, const struct cut_terms *terms,
		      bool narrow, bool inverted)
{
	PAINT(target, shade(pixel, cut_cover(terms, row, column, narrow, inverted)));
}

KERNEL void vector_paint_cut(struct paint_target target, uint32_t pixel, const struct cut *cut,
			     const struct grid *grid)
{
	struct cut_terms terms;

	find_cut_terms(cut, *grid, &terms);
	IN_FORM_OF(cut, paint_cut, target, pixel, &terms);
}

/*
 * With square corners, a pixel is the fainter of what its row and its column would make it. No
 * channel falls as coverage rises, so that is also the smaller as a number.
 */
HELPER void paint_box(struct paint_target target, uint32_t pixel, struct contour box,
		      struct grid grid)
{
	uint32_t by_row[TILE_HEIGHT];
	uint32_t by_column[TILE_WIDTH];

	FOR_ROW_VECTORS(row)
		PIXELS_AT(by_row, 0, row) = shade(
			pixel, saturate(0.5F - (vector_abs(grid_y(grid, row)) - box.half_height)));
	FOR_COLUMNS(column)
		PIXELS_AT(by_column, 0, column) =
			shade(pixel,
			      saturate(0.5F - (vector_abs(grid_x(grid, column)) - box.half_width)));
	PAINT(target, pixels_min(PIXELS_AT(by_column, 0, column), by_row[row] + (pixels){0}));
}

KERNEL void vector_paint_contour(struct paint_target target, uint32_t pixel,
				 const struct contour *contour, const struct grid *grid)
{
	struct mask mask;

	if (contour->radius == 0 && contour->thickness == 0 && contour->shrink.x == 1 &&
	    contour->shrink.y == 1) {
		paint_box(target, pixel, *contour, *grid);
		return;
	}
	vector_contour(contour, grid, &mask);
	vector_paint_flat(target, pixel, &mask);
}

KERNEL void vector_paint_coat(struct paint_target target, const struct coat *layers)
{
	const struct coat coat = *layers;

	if (coat.outer_pixel == 0)
		PAINT(target,
		      shade(coat.inner_pixel, vector_min(FLOATS_AT(coat.inner->at, row, column),
							 FLOATS_AT(coat.outer->at, row, column))));
	else
		PAINT(target, coat_pixels(coat, row, column));
}

KERNEL void vector_paint_image(struct paint_target target, const uint32_t *image,
			       const struct mask *mask)
{
	PAINT(target,
	      weighted(PIXELS_AT(image, row, column), weight_of(FLOATS_AT(mask->at, row, column))));
}

/* `x` and `y` are the terms of a column and of a row: squared if it is radial. */
HELPER pixels gradient_pixels(struct gradient gradient, floats x, float y, floats whole,
			      floats least, bool radial)
{
	floats share = saturate(x + y);

	if (radial) {
		floats near = vector_max(1 - vector_sqrt(x + y), splat(0));

		share = near * near * gradient.offset;
	}
	return mixed(gradient.from, gradient.to, whole, vector_max(share, least) * whole);
}

HELPER void paint_gradient(struct paint_target target, struct gradient gradient, struct grid grid,
			   const struct mask *mask, const struct mask *least, bool radial)
{
	float xs[TILE_WIDTH];
	float ys[TILE_HEIGHT];

	FOR_COLUMNS(column) {
		floats x = grid_x(grid, column) * gradient.slope.x;

		FLOATS_AT(xs, 0, column) = radial ? x * x : x;
	}
	FOR_ROW_VECTORS(row) {
		floats y = grid_y(grid, row) * gradient.slope.y;

		FLOATS_AT(ys, 0, row) = radial ? y * y : y + gradient.offset;
	}
	PAINT(target, gradient_pixels(gradient, FLOATS_AT(xs, 0, column), ys[row],
				      FLOATS_AT(mask->at, row, column),
				      FLOATS_AT(least->at, row, column), radial));
}

KERNEL void vector_paint_gradient(struct paint_target target, const struct gradient *gradient,
				  const struct grid *grid, const struct mask *mask,
				  const struct mask *least)
{
	if (gradient->radial)
		paint_gradient(target, *gradient, *grid, mask, least, true);
	else
		paint_gradient(target, *gradient, *grid, mask, least, false);
}

KERNEL void vector_premultiply(uint32_t *tile)
{
	FOR_PIXELS(row, column) {
		pixels bytes = PIXELS_AT(tile, row, column);
#if __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__
		pixels straight =
			(bytes & 0xff00ff00) | (bytes << 16 & 0xff0000) | (bytes >> 16 & 0xff);
#else
		pixels straight = bytes >> 8 | bytes << 24;
#endif
		channels share = for_both_channels(straight >> 24);
		channels even = even_channels(straight) * share + 128;
		channels odd = odd_channels(straight | 0xff000000) * share + 128;

		PIXELS_AT(tile, row, column) = join_channels(even + (even >> 8), odd + (odd >> 8));
	}
}

const struct kernels KERNELS = {
	.name = KERNELS_NAME,
	.discs = vector_discs,
	.contour = vector_contour,
	.cut = vector_cut,
	.strokes = vector_strokes,
	.edge = vector_edge,
	.resolve = vector_resolve,
	.fill = vector_fill,
	.show = vector_show,
	.paint_flat = vector_paint_flat,
	.paint_cut = vector_paint_cut,
	.paint_contour = vector_paint_contour,
	.paint_coat = vector_paint_coat,
	.paint_image = vector_paint_image,
	.paint_gradient = vector_paint_gradient,
	.premultiply = vector_premultiply,
};

/*
 * The kernels in GCC's vector extensions. A file that includes this defines KERNELS and
 * KERNELS_NAME, and what vectors.h asks for.
 * tests/unit/kernels-scalar.c says the same one pixel at a time.
 */
#pragma once

#include "daemon/render/raster/kernels-edges.h"
#include "daemon/render/raster/vectors.h"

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
	if (mask == &mask_full)
		PAINT(target, PIXELS_AT(image, row, column));
	else
		PAINT(target, weighted(PIXELS_AT(image, row, column),
				       weight_of(FLOATS_AT(mask->at, row, column))));
}

HELPER pixels gradient_pixels(struct gradient gradient, floats share, floats whole)
{
	return mixed(gradient.from, gradient.to, whole, saturate(share) * whole);
}

KERNEL void vector_paint_gradient(struct paint_target target, const struct gradient *shading,
				  const struct grid *grid, const struct mask *mask)
{
	const struct gradient gradient = *shading;
	float xs[TILE_WIDTH];
	float ys[TILE_HEIGHT];

	FOR_COLUMNS(column)
		FLOATS_AT(xs, 0, column) = grid_x(*grid, column) * gradient.slope.x;
	FOR_ROW_VECTORS(row)
		FLOATS_AT(ys, 0, row) = grid_y(*grid, row) * gradient.slope.y + gradient.offset;
	PAINT(target, gradient_pixels(gradient, FLOATS_AT(xs, 0, column) + ys[row],
				      FLOATS_AT(mask->at, row, column)));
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
	.edges = vector_edges,
	.approach = vector_approach,
	.forget = vector_forget,
	.resolve = vector_resolve,
	.fill = vector_fill,
	.show = vector_show,
	.paint_flat = vector_paint_flat,
	.paint_weights = vector_paint_weights,
	.paint_cut = vector_paint_cut,
	.paint_contour = vector_paint_contour,
	.paint_coat = vector_paint_coat,
	.paint_image = vector_paint_image,
	.paint_gradient = vector_paint_gradient,
	.paint_light = vector_paint_light,
	.premultiply = vector_premultiply,
};

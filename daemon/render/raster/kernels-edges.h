/* The part of kernels-vector.h for straight lines: strokes, and a polygon's edges and light. */
#pragma once

#include "daemon/render/raster/vectors.h"

/*
 * A processor looks only some dozens of instructions ahead, and idles if they all wait for one long
 * calculation. So the kernels below prepare several columns of pixels before they work down any.
 */
#define COLUMNS_PREPARED 16

/* How far along a stroke, and across it, each column and each row takes a pixel. */
struct stroke_column {
	floats along;
	floats across;
	float row_along[TILE_HEIGHT];
	float row_across[TILE_HEIGHT];
	float length;
	float *least;
};

HELPER void prepare_stroke(struct stroke_column *out, struct stroke stroke, struct grid grid,
			   floats x, float *least)
{
	out->along = (x - stroke.from.x) * stroke.direction.x;
	out->across = (x - stroke.from.x) * stroke.direction.y;
	FOR_ROW_VECTORS(row) {
		floats dy = grid_y(grid, row) - stroke.from.y;

		FLOATS_AT(out->row_along, 0, row) = dy * stroke.direction.y;
		FLOATS_AT(out->row_across, 0, row) = dy * stroke.direction.x;
	}
	out->length = stroke.length;
	out->least = least;
}

/* In the stroke's own axes, the distance is what is left after sliding along it. */
HELPER void approach_columns(const struct stroke_column *columns, size_t count)
{
	for (const struct stroke_column *column = columns; column < columns + count; column++) {
		floats length = splat(column->length);
		floats along_x = column->along;
		floats across_x = column->across;
		float *least = column->least;

		FOR_ROWS(row) {
			floats along = along_x + column->row_along[row];
			floats across = across_x - column->row_across[row];

			along -= up_to(along, length);
			FLOATS_AT(least, row, 0) = positive_min(FLOATS_AT(least, row, 0),
								along * along + across * across);
		}
	}
}

KERNEL void vector_strokes(const struct stroke *strokes, size_t count, const float radii[2],
			   const struct grid *grid, struct mask *outer, struct mask *inner)
{
	struct distances least;
	struct stroke_column columns[TILE_WIDTH / LANES];

	FOR_PIXELS(row, column)
		FLOATS_AT(least.at, row, column) = splat(INFINITY);
	for (size_t i = 0; i < count; i++) {
		FOR_COLUMNS(column)
			prepare_stroke(&columns[column / LANES], strokes[i], *grid,
				       grid_x(*grid, column), least.at + column);
		approach_columns(columns, TILE_WIDTH / LANES);
	}
	FOR_PIXELS(row, column) {
		floats cover = 0.5F - vector_sqrt(FLOATS_AT(least.at, row, column));

		FLOATS_AT(outer->at, row, column) = saturate(cover + radii[0]);
		FLOATS_AT(inner->at, row, column) = saturate(cover + radii[1]);
	}
}

/* A steep or short edge is in few of a tile's columns. */
#define FOR_COLUMNS_IN(column, span)                                                               \
	for (unsigned column = (unsigned)(span).first / LANES * LANES;                             \
	     column <= (unsigned)(span).last; column += LANES)

HELPER floats column_numbers(unsigned column)
{
	return __builtin_convertvector(
		__builtin_convertvector(FLOATS_AT(counting, 0, 0), integers) + (int)column, floats);
}

KERNEL void vector_approach(const struct nearby *strokes, size_t count, const struct grid *place,
			    struct distances *tiles)
{
	const struct grid grid = *place;
	struct stroke_column columns[COLUMNS_PREPARED];
	size_t prepared = 0;

	for (size_t i = 0; i < count; i++) {
		const struct nearby near = strokes[i];

		FOR_COLUMNS_IN(column, near.span) {
			prepare_stroke(&columns[prepared++], near.stroke, grid,
				       grid.x + column_numbers(column) * grid.step_x,
				       tiles[column / TILE_WIDTH].at + column % TILE_WIDTH);
			if (prepared == COLUMNS_PREPARED) {
				approach_columns(columns, prepared);
				prepared = 0;
			}
		}
	}
	approach_columns(columns, prepared);
}

/* Where an edge enters each column, and how far it falls there. */
struct edge_column {
	floats top;
	floats height;
	float spread;
	float *cells;
};

HELPER void prepare_edge(struct edge_column *out, struct edge edge, floats x, float *cells)
{
	floats run = splat(fabsf(edge.lower_x - edge.upper.x));
	floats middle = (x + (0.5F - edge.upper.x)) * edge.way;
	floats entry = up_to(middle - 0.5F, run);
	floats width = up_to(middle + 0.5F, run) - entry;

	out->top = edge.upper.y + entry * edge.steepness;
	out->height = width * edge.steepness;
	out->spread = edge.spread;
	out->cells = cells;
	FLOATS_AT(cells, TILE_HEIGHT, 0) += width * edge.sign;
}

/* A pixel gains the area between the edge and its own foot, less that for the pixel above. */
HELPER void cover_columns(const struct edge_column *columns, size_t count)
{
	for (size_t i = 0; i < count; i++) {
		const struct edge_column column = columns[i];
		floats above = splat(0);

		FOR_ROWS(row) {
			floats depth = (float)(row + 1) - column.top;
			floats passed = up_to(depth, column.height);
			floats area = (depth - passed * 0.5F) * (passed * column.spread);

			FLOATS_AT(column.cells, row, 0) += area - above;
			above = area;
		}
	}
}

KERNEL void vector_edges(const struct edge *edges, size_t count, struct cells *tiles)
{
	struct edge_column columns[COLUMNS_PREPARED];
	size_t prepared = 0;

	for (size_t i = 0; i < count; i++) {
		const struct edge edge = edges[i];

		FOR_COLUMNS_IN(column, edge.span) {
			prepare_edge(&columns[prepared++], edge, column_numbers(column),
				     tiles[column / TILE_WIDTH].at + column % TILE_WIDTH);
			if (prepared == COLUMNS_PREPARED) {
				cover_columns(columns, prepared);
				prepared = 0;
			}
		}
	}
	cover_columns(columns, prepared);
}

KERNEL void vector_forget(struct distances *tiles, uint64_t which)
{
	for (; which; which &= which - 1)
		FOR_ROWS(row)
			FOR_COLUMNS(column)
				FLOATS_AT(tiles[__builtin_ctzll(which)].at, row, column) =
					splat(DISTANCE_FAR * DISTANCE_FAR);
}

#define PAIR (2 * LANES)
#define PAIRS (TILE_AREA / PAIR)

/*
 * Two vectors as one, in 256ths, which halves the work on them. A float as large as this one counts
 * in 256ths, so the sum has the rounded value in its low 16 bits.
 */
HELPER shorts paired(floats low, floats high)
{
	return join_halves((pixels)(low + 49152), (pixels)(high + 49152));
}

HELPER floats take_cell(struct cells *cells, int row, int column)
{
	floats cell = FLOATS_AT(cells->at, row, column);

	FLOATS_AT(cells->at, row, column) = splat(0);
	return cell;
}

/* Its span has only the lowest bit. */
HELPER struct tile_span resolve_tile(struct cells *cells, float *carry, struct weights *out)
{
	shorts some = {0};
	shorts all = ~some;

	UNROLLED
	for (int column = 0; column < TILE_WIDTH; column += PAIR) {
		floats low = FLOATS_AT(carry, 0, column);
		floats high = FLOATS_AT(carry, 0, column + LANES);

		FOR_ROWS(row) {
			shorts cover = paired(low + take_cell(cells, row, column),
					      high + take_cell(cells, row, column + LANES));

			cover = shorts_min(shorts_max(cover, -cover), 256 + (shorts){0});
			SHORTS_AT(out->at, row, column) = cover;
			some |= cover;
			all &= cover;
		}
		FLOATS_AT(carry, 0, column) = low + take_cell(cells, TILE_HEIGHT, column);
		FLOATS_AT(carry, 0, column + LANES) =
			high + take_cell(cells, TILE_HEIGHT, column + LANES);
	}
	return (struct tile_span){any_bit(some), !any_bit(all ^ 256)};
}

KERNEL struct tile_span vector_resolve(struct cells *tiles, uint64_t which, float *carry,
				       struct weights *out)
{
	struct tile_span span = {0};

	for (; which; which &= which - 1) {
		ptrdiff_t index = __builtin_ctzll(which);
		struct tile_span one =
			resolve_tile(&tiles[index], carry + index * TILE_WIDTH, &out[index]);

		span.some |= one.some << index;
		span.all |= one.all << index;
	}
	return span;
}

struct pixel_pair {
	pixels low;
	pixels high;
};

HELPER void put_pair(uint32_t *tile, int at, struct pixel_pair pair)
{
	PIXELS_AT(tile, 0, at) = pair.low;
	PIXELS_AT(tile, 0, at + LANES) = pair.high;
}

KERNEL __attribute__((noinline)) void lay_over(uint32_t *tile, const uint32_t *above)
{
	FOR_PIXELS(row, column)
		PIXELS_AT(tile, row, column) =
			vector_over(PIXELS_AT(above, row, column), PIXELS_AT(tile, row, column));
}

HELPER struct pixel_pair weighted_pair(uint32_t base, uint32_t pixel, shorts weights)
{
	return (struct pixel_pair){base + weighted(pixel + (pixels){0}, spread_low(weights)),
				   base + weighted(pixel + (pixels){0}, spread_high(weights))};
}

KERNEL void vector_paint_weights(struct paint_target target, uint32_t pixel,
				 const struct weights *weights)
{
	_Alignas(32) uint32_t above[TILE_AREA];
	uint32_t *tile = target.blend ? above : target.pixels;

	UNROLLED
	for (int at = 0; at < TILE_AREA; at += PAIR)
		put_pair(tile, at, weighted_pair(0, pixel, SHORTS_AT(weights->at, 0, at)));
	if (target.blend)
		lay_over(target.pixels, above);
}

/* `black` is the line's alpha in 256ths, in the alpha's place. */
HELPER pixels rim_pixels(struct light light, channels whole, channels lit, pixels black)
{
	pixels plain = light.pixel + (pixels){0};
	pixels gain = light.lit_pixel - light.pixel + (pixels){0};

	return join_channels(even_channels(plain) * whole + even_channels(gain) * lit + 128,
			     odd_channels(plain) * whole + odd_channels(gain) * lit + 128 +
				     (channels)black);
}

/* The light on two vectors of pixels, as far as it has been worked out. */
struct lit_pair {
	floats radii[2]; /* of the glow, which ends at 1 */
	shorts glow;
	shorts distance;
	channels whole;
	channels lit;
	pixels black;
};

HELPER void find_radii(const struct glow_terms *terms, int at, struct lit_pair *pair)
{
	float by_row = terms->by_row[at / TILE_WIDTH];

	pair->radii[0] = vector_sqrt(FLOATS_AT(terms->by_column, 0, at % TILE_WIDTH) + by_row);
	pair->radii[1] =
		vector_sqrt(FLOATS_AT(terms->by_column, 0, at % TILE_WIDTH + LANES) + by_row);
}

HELPER void weigh_glow(struct light light, struct lit_pair *pair)
{
	floats low = positive_max(1 - pair->radii[0], splat(0));
	floats high = positive_max(1 - pair->radii[1], splat(0));

	pair->glow = paired(low * low * light.glow, high * high * light.glow);
}

HELPER void take_distance(struct distances *distances, int at, struct lit_pair *pair)
{
	pair->distance = paired(vector_sqrt(FLOATS_AT(distances->at, 0, at)),
				vector_sqrt(FLOATS_AT(distances->at, 0, at + LANES)));
	FLOATS_AT(distances->at, 0, at) = FLOATS_AT(distances->at, 0, at + LANES) =
		splat(DISTANCE_FAR * DISTANCE_FAR);
}

/* No product passes 16 bits, since the light's share and the line's alpha stop at 255. */
HELPER void weigh_rim(struct light light, shorts cover, struct lit_pair *pair)
{
	shorts rim = (int16_t)(light.rim * 256 + 128) - pair->distance;
	shorts line = (int16_t)(light.line * 256 + 128) - pair->distance;
	channels share = (channels)shorts_min(shorts_max(rim, pair->glow), 255 + (shorts){0});
	channels dark = (channels)shorts_min(shorts_max(line, (shorts){0}), cover);
	channels alpha = channels_weighted((uint16_t)light.line_alpha + (channels){0}, dark);

	pair->whole = (channels)cover - (((channels)cover * alpha + 255) >> 8);
	pair->lit = channels_weighted(share, pair->whole);
	pair->black = (pixels)(alpha * 255);
}

HELPER struct pixel_pair lit_pixels(struct light light, const struct lit_pair *pair, bool has_rim)
{
	if (!has_rim)
		return weighted_pair(light.pixel, light.lit_pixel - light.pixel, pair->glow);
	return (struct pixel_pair){rim_pixels(light, spread_low(pair->whole), spread_low(pair->lit),
					      pair->black << 16),
				   rim_pixels(light, spread_high(pair->whole),
					      spread_high(pair->lit), pair->black & 0xffff0000)};
}

HELPER bool is_pair(int index)
{
	return index >= 0 && index < PAIRS;
}

/* Each stage runs a pair ahead of the next, which so does not have to wait for it. */
HELPER void light_tile(uint32_t *tile, struct light light, const struct glow_terms *glow,
		       const struct weights *weights, struct distances *distances, bool glows,
		       bool has_rim)
{
	struct lit_pair pairs[PAIRS];

#pragma GCC unroll 20
	for (int i = 0; i < PAIRS + 3; i++) {
		if (is_pair(i))
			pairs[i].glow = (shorts){0};
		if (glows && is_pair(i))
			find_radii(glow, i * PAIR, &pairs[i]);
		if (glows && is_pair(i - 1))
			weigh_glow(light, &pairs[i - 1]);
		if (has_rim && is_pair(i - 1))
			take_distance(distances, (i - 1) * PAIR, &pairs[i - 1]);
		if (has_rim && is_pair(i - 2))
			weigh_rim(light, SHORTS_AT(weights->at, 0, (i - 2) * PAIR), &pairs[i - 2]);
		if (is_pair(i - 3))
			put_pair(tile, (i - 3) * PAIR, lit_pixels(light, &pairs[i - 3], has_rim));
	}
}

KERNEL void vector_paint_light(struct paint_target target, const struct light *light,
			       const struct glow_terms *glow, const struct weights *weights,
			       struct distances *distances)
{
	_Alignas(32) uint32_t above[TILE_AREA];
	uint32_t *tile = target.blend ? above : target.pixels;

	if (!distances)
		light_tile(tile, *light, glow, weights, distances, true, false);
	else if (glow)
		light_tile(tile, *light, glow, weights, distances, true, true);
	else
		light_tile(tile, *light, glow, weights, distances, false, true);
	if (target.blend)
		lay_over(target.pixels, above);
}

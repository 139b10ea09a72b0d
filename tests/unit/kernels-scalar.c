/* The kernels one pixel at a time: the plain statement that the vector sets are tested against. */
#include <endian.h>
#include <math.h>
#include <stdlib.h>
#include <sys/param.h>

#include "daemon/render/raster/kernels.h"

static float saturate(float value)
{
	return between(value, 0, 1);
}

static struct spot grid_spot(const struct grid *grid, int index)
{
	int column = index % TILE_WIDTH;
	int row = index / TILE_WIDTH;

	return (struct spot){grid->x + (float)column * grid->step_x,
			     grid->y + (float)row * grid->step_y};
}

static float square_length(float x, float y)
{
	return x * x + y * y;
}

static float disc_cover(struct falloff falloff, float x, float y)
{
	return falloff.peak - falloff.slope * (x * x) - falloff.slope * (y * y);
}

static void scalar_discs(const struct disc *discs, size_t count, const struct grid *grid,
			 struct mask *outer, struct mask *inner)
{
	for (int i = 0; i < TILE_AREA; i++) {
		struct spot spot = grid_spot(grid, i);

		outer->at[i] = inner->at[i] = 0;
		for (const struct disc *disc = discs; disc < discs + count; disc++) {
			float x = spot.x - disc->center.x;
			float y = spot.y - disc->center.y;

			outer->at[i] = between(disc_cover(disc->outer, x, y), outer->at[i], 1);
			inner->at[i] = between(disc_cover(disc->inner, x, y), inner->at[i], 1);
		}
	}
}

static void scalar_contour(const struct contour *contour, const struct grid *grid, struct mask *out)
{
	for (int i = 0; i < TILE_AREA; i++) {
		struct spot spot = grid_spot(grid, i);
		float x =
			fabsf(spot.x) * contour->shrink.x - (contour->half_width - contour->radius);
		float y = fabsf(spot.y) * contour->shrink.y -
			  (contour->half_height - contour->radius);
		float distance = greater(x, y);

		if (contour->radius > 0)
			distance = sqrtf(square_length(greater(x, 0), greater(y, 0))) +
				   lesser(distance, 0) - contour->radius;
		if (contour->thickness > 0)
			distance = greater(distance, -contour->thickness - distance);
		if (contour->shrink.x != contour->shrink.y)
			distance *=
				sqrtf((square_length(x, y) + 1e-9F) /
				      (square_length(x * contour->shrink.x, y * contour->shrink.y) +
				       1e-9F));
		out->at[i] = saturate(0.5F - distance);
	}
}

static float side_cover(struct half_plane side, struct spot spot)
{
	return saturate(spot.x * side.normal.x + side.offset + spot.y * side.normal.y);
}

static void scalar_cut(const struct cut *cut, const struct grid *grid, const struct mask *in,
		       struct mask *out)
{
	for (int i = 0; i < TILE_AREA; i++) {
		float a = side_cover(cut->sides[0], grid_spot(grid, i));
		float b = side_cover(cut->sides[1], grid_spot(grid, i));
		float cover = cut->narrow ? greater(a + b - 1, 0) : lesser(a, b);

		out->at[i] = in->at[i] * (cut->inverted ? 1 - cover : cover);
	}
}

static float distance_squared(const struct stroke *stroke, struct spot spot)
{
	float x = spot.x - stroke->from.x;
	float y = spot.y - stroke->from.y;
	float along = x * stroke->direction.x + y * stroke->direction.y;
	float across = x * stroke->direction.y - y * stroke->direction.x;

	return square_length(along - between(along, 0, stroke->length), across);
}

static void scalar_strokes(const struct stroke *strokes, size_t count, const float radii[2],
			   const struct grid *grid, struct mask *outer, struct mask *inner)
{
	for (int i = 0; i < TILE_AREA; i++) {
		float least = INFINITY;

		for (const struct stroke *stroke = strokes; stroke < strokes + count; stroke++)
			least = lesser(least, distance_squared(stroke, grid_spot(grid, i)));
		outer->at[i] = saturate(0.5F - sqrtf(least) + radii[0]);
		inner->at[i] = saturate(0.5F - sqrtf(least) + radii[1]);
	}
}

static void scalar_approach(const struct nearby *strokes, size_t count, const struct grid *grid,
			    struct distances *tiles)
{
	for (const struct nearby *near = strokes; near < strokes + count; near++) {
		for (int column = near->span.first; column <= near->span.last; column++) {
			float *least = &tiles[column / TILE_WIDTH].at[column % TILE_WIDTH];

			for (int row = 0; row < TILE_HEIGHT; row++, least += TILE_WIDTH) {
				struct spot spot = {grid->x + (float)column * grid->step_x,
						    grid->y + (float)row * grid->step_y};

				*least = lesser(*least, distance_squared(&near->stroke, spot));
			}
		}
	}
}

static void scalar_forget(struct distances *tiles, uint64_t which)
{
	for (; which; which >>= 1, tiles++)
		for (int i = 0; which & 1 && i < TILE_AREA; i++)
			tiles->at[i] = DISTANCE_FAR * DISTANCE_FAR;
}

static void cover_column(const struct edge *edge, int column, float *cell)
{
	float run = fabsf(edge->lower_x - edge->upper.x);
	float middle = ((float)column + (0.5F - edge->upper.x)) * edge->way;
	float entry = between(middle - 0.5F, 0, run);
	float width = between(middle + 0.5F, 0, run) - entry;
	float top = edge->upper.y + entry * edge->steepness;
	float above = 0;

	for (int row = 0; row < TILE_HEIGHT; row++, cell += TILE_WIDTH) {
		float depth = (float)(row + 1) - top;
		float passed = between(depth, 0, width * edge->steepness);
		float area = (depth - passed / 2) * (passed * edge->spread);

		*cell += area - above;
		above = area;
	}
	*cell += width * edge->sign;
}

static void scalar_edges(const struct edge *edges, size_t count, struct cells *tiles)
{
	for (const struct edge *edge = edges; edge < edges + count; edge++)
		for (int column = edge->span.first; column <= edge->span.last; column++)
			cover_column(edge, column,
				     &tiles[column / TILE_WIDTH].at[column % TILE_WIDTH]);
}

/* A tie goes to the even one. */
static int in_256ths(float value)
{
	return (int16_t)lrintf(value * 256);
}

/* Returns the sum of the weights. */
static int resolve_tile(struct cells *cells, float *carry, struct weights *out)
{
	int total = 0;

	for (int i = 0; i < TILE_AREA; i++) {
		out->at[i] =
			(int16_t)MIN(abs(in_256ths(carry[i % TILE_WIDTH] + cells->at[i])), 256);
		total += out->at[i];
	}
	for (int column = 0; column < TILE_WIDTH; column++)
		carry[column] += cells->at[TILE_AREA + column];
	*cells = (struct cells){0};
	return total;
}

static struct tile_span scalar_resolve(struct cells *tiles, uint64_t which, float *carry,
				       struct weights *out)
{
	struct tile_span span = {0};

	for (ptrdiff_t i = 0; i < 64; i++) {
		int total = which >> i & 1
				    ? resolve_tile(&tiles[i], carry + i * TILE_WIDTH, &out[i])
				    : 0;

		span.some |= (uint64_t)(total > 0) << i;
		span.all |= (uint64_t)(total == 256 * TILE_AREA) << i;
	}
	return span;
}

static void scalar_fill(uint32_t *tile, uint32_t pixel)
{
	for (int i = 0; i < TILE_AREA; i++)
		tile[i] = pixel;
}

static void scalar_show(const struct tile_state *states, int count, const uint32_t *blocks,
			uint32_t *out, ptrdiff_t stride)
{
	for (const struct tile_state *state = states; state < states + count; state++) {
		for (int i = 0; i < TILE_AREA; i++)
			out[i / TILE_WIDTH * stride + i % TILE_WIDTH] =
				state->block
					? blocks[(size_t)(state->block - 1) * TILE_AREA + (size_t)i]
					: state->shown;
		out += TILE_WIDTH;
	}
}

static uint32_t weight_of(float cover)
{
	return (uint32_t)floorf(cover * 256 + 0.5F);
}

static uint32_t mix(uint32_t a, uint32_t a_weight, uint32_t b, uint32_t b_weight)
{
	uint32_t mixed = 0;

	for (int shift = 0; shift < 32; shift += 8) {
		uint32_t sum = (a >> shift & 0xff) * a_weight + (b >> shift & 0xff) * b_weight;
		mixed |= (sum + 128) >> 8 << shift;
	}
	return mixed;
}

static void store(struct paint_target target, int index, uint32_t value)
{
	target.pixels[index] = target.blend ? pixel_over(value, target.pixels[index]) : value;
}

static void scalar_paint_flat(struct paint_target target, uint32_t pixel, const struct mask *mask)
{
	for (int i = 0; i < TILE_AREA; i++)
		store(target, i, mix(pixel, weight_of(mask->at[i]), 0, 0));
}

static void scalar_paint_cut(struct paint_target target, uint32_t pixel, const struct cut *cut,
			     const struct grid *grid)
{
	struct mask mask;

	scalar_cut(cut, grid, &mask_full, &mask);
	scalar_paint_flat(target, pixel, &mask);
}

static void scalar_paint_contour(struct paint_target target, uint32_t pixel,
				 const struct contour *contour, const struct grid *grid)
{
	struct mask mask;

	scalar_contour(contour, grid, &mask);
	scalar_paint_flat(target, pixel, &mask);
}

static void scalar_paint_coat(struct paint_target target, const struct coat *coat)
{
	for (int i = 0; i < TILE_AREA; i++) {
		uint32_t whole = weight_of(coat->outer->at[i]);
		uint32_t inner = weight_of(lesser(coat->inner->at[i], coat->outer->at[i]));

		store(target, i, mix(coat->outer_pixel, whole - inner, coat->inner_pixel, inner));
	}
}

static void scalar_paint_image(struct paint_target target, const uint32_t *image,
			       const struct mask *mask)
{
	for (int i = 0; i < TILE_AREA; i++)
		store(target, i, mix(image[i], weight_of(mask->at[i]), 0, 0));
}

static void scalar_paint_gradient(struct paint_target target, const struct gradient *gradient,
				  const struct grid *grid, const struct mask *mask)
{
	for (int i = 0; i < TILE_AREA; i++) {
		float x = grid_spot(grid, i).x * gradient->slope.x;
		float y = grid_spot(grid, i).y * gradient->slope.y;
		uint32_t whole = weight_of(mask->at[i]);
		uint32_t to = weight_of(saturate(x + (y + gradient->offset)) * mask->at[i]);

		store(target, i, mix(gradient->from, whole - to, gradient->to, to));
	}
}

static void scalar_paint_weights(struct paint_target target, uint32_t pixel,
				 const struct weights *weights)
{
	for (int i = 0; i < TILE_AREA; i++)
		store(target, i, mix(pixel, (uint32_t)weights->at[i], 0, 0));
}

static int glow_at(const struct light *light, const struct glow_terms *glow, int index)
{
	float radius =
		sqrtf(glow->by_column[index % TILE_WIDTH] + glow->by_row[index / TILE_WIDTH]);
	float near = greater(1 - radius, 0);

	return in_256ths(near * near * light->glow);
}

static void scalar_paint_light(struct paint_target target, const struct light *light,
			       const struct glow_terms *glow, const struct weights *weights,
			       struct distances *distances)
{
	for (int i = 0; i < TILE_AREA; i++) {
		int cover = weights->at[i];
		int glowing = glow ? glow_at(light, glow, i) : 0;
		int distance = in_256ths(distances ? sqrtf(distances->at[i]) : DISTANCE_FAR);
		int share = MIN(MAX((int)(light->rim * 256 + 128) - distance, glowing), 255);
		int dark = MIN(MAX((int)(light->line * 256 + 128) - distance, 0), cover);
		uint32_t black = ((uint32_t)dark * light->line_alpha + 128) / 256;
		uint32_t whole = (uint32_t)cover * (256 - black) / 256;
		uint32_t lit = ((uint32_t)share * whole + 128) / 256;
		uint32_t alpha = ((light->pixel >> 24) * (whole - lit) +
				  (light->lit_pixel >> 24) * lit + 255 * black + 128) /
				 256;

		store(target, i,
		      (mix(light->pixel, whole - lit, light->lit_pixel, lit) & 0xffffff) |
			      alpha << 24);
	}
	scalar_forget(distances, distances != NULL);
}

static void scalar_premultiply(uint32_t *tile)
{
	for (int i = 0; i < TILE_AREA; i++)
		tile[i] = pixel_from_color(be32toh(tile[i]));
}

const struct kernels kernels_scalar = {
	.name = "scalar",
	.discs = scalar_discs,
	.contour = scalar_contour,
	.cut = scalar_cut,
	.strokes = scalar_strokes,
	.edges = scalar_edges,
	.forget = scalar_forget,
	.approach = scalar_approach,
	.resolve = scalar_resolve,
	.fill = scalar_fill,
	.show = scalar_show,
	.paint_flat = scalar_paint_flat,
	.paint_weights = scalar_paint_weights,
	.paint_cut = scalar_paint_cut,
	.paint_contour = scalar_paint_contour,
	.paint_coat = scalar_paint_coat,
	.paint_image = scalar_paint_image,
	.paint_gradient = scalar_paint_gradient,
	.paint_light = scalar_paint_light,
	.premultiply = scalar_premultiply,
};

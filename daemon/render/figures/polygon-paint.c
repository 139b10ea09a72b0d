/*
 * An edge changes the coverage of everything below it. The polygon is painted a row of tiles at a
 * time, from the top. Only the tiles that an edge crosses use cells, in which that is noted; each
 * of the others is all inside or all outside. For a lit rim, the tiles near an edge note its
 * distance.
 */
#include "daemon/render/figures/polygon-paint.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "daemon/memory.h"
#include "daemon/render/raster/spans.h"

/* The last twentieth of the glow is too faint to change a pixel. */
#define GLOW_REACH 0.95F

/* How many edges a kernel is given at once. */
#define BATCH 16

/* A level edge is taken to fall this much for each pixel, which spares it a case of its own. */
#define STEEPNESS_MIN 1e-7F

/* Likewise, no edge is quite upright. */
#define LENGTH_MIN 1e-9F

/* An edge that bears on the row being painted. */
struct active_edge {
	struct spot start; /* its upper end, in pixels from the raster's corner */
	float end_y;
	float left;
	float right;
	float slope;       /* across, for each pixel down */
	struct edge piece; /* in the last row that it was traced in */
	int last_row;
	struct stroke stroke; /* from the glow's centre; of no length if it is not lit */
	struct canvas_line line;
};

/* Up to 64 columns of tiles, so that a set of those in a row is one word. */
struct raster {
	struct canvas *canvas;
	const struct polygon *polygon;
	struct tile_box tiles;
	int width; /* in pixels */
	float reach;

	/* These lie in the canvas's scratch memory. */
	struct weights *weights;
	struct distances *distances;
	float *glow_terms; /* for each column */
	struct cells *cells;
	float *carry;         /* for each column, the coverage so far */
	uint32_t *first_edge; /* for each row, a list of those that begin there, or 0 */
	uint32_t *next_edge;  /* an edge's number is that of the point at which it ends */

	struct active_edge *edges;
	size_t edge_count;
	size_t edge_capacity;

	/* For the kernels. */
	struct edge pieces[BATCH];
	size_t piece_count;
	struct nearby strokes[BATCH];
	size_t stroke_count;

	/* Tiles of the row, from the lowest bit. */
	uint64_t crossed;
	uint64_t near;
	uint64_t inside; /* unless it is crossed */
};

static uint64_t tiles_of(struct column_span span)
{
	return UINT64_MAX << (unsigned)span.first / TILE_WIDTH &
	       UINT64_MAX >> (63 - (unsigned)span.last / TILE_WIDTH);
}

static void flush_pieces(struct raster *raster)
{
	raster->canvas->kernels->edges(raster->pieces, raster->piece_count, raster->cells);
	raster->piece_count = 0;
}

/* An upright edge covers nothing, but the tiles that it divides are crossed. */
static inline void deposit(struct raster *raster, struct edge piece)
{
	piece.span = (struct column_span){
		int_max((int)lesser(piece.upper.x, piece.lower_x), 0),
		int_min((int)(greater(piece.upper.x, piece.lower_x) + 1) - 1, raster->width - 1)};
	if (piece.span.first > piece.span.last)
		return;
	raster->crossed |= tiles_of(piece.span);
	raster->pieces[raster->piece_count++] = piece;
	if (raster->piece_count == BATCH)
		flush_pieces(raster);
}

/* Where an edge is at a height, or else where it ends. */
static float x_at(const struct active_edge *edge, float y)
{
	return between(edge->start.x + (y - edge->start.y) * edge->slope, edge->left, edge->right);
}

static struct spot to_raster(const struct raster *raster, struct spot point)
{
	return (struct spot){point.x * raster->canvas->scale.x -
				     (float)(raster->tiles.left * TILE_WIDTH),
			     point.y * raster->canvas->scale.y};
}

/* Where the polygon is cut off, it has no edge to light. */
static bool on_border(struct box clip, struct spot from, struct spot to)
{
	return (from.x == to.x && (from.x == clip.left || from.x == clip.right)) ||
	       (from.y == to.y && (from.y == clip.top || from.y == clip.bottom));
}

static void light_edge(const struct raster *raster, struct active_edge *edge, struct spot from,
		       struct spot to)
{
	struct spot origin = raster->polygon->look.glow_center;
	struct spot step = {to.x - from.x, to.y - from.y};
	float length = sqrtf(step.x * step.x + step.y * step.y);

	edge->stroke = (struct stroke){
		{from.x - origin.x, from.y - origin.y}, {step.x / length, step.y / length}, length};
	edge->line = canvas_line(raster->canvas, from, to, raster->reach);
	edge->last_row = edge->line.bottom - 1;
}

/* Makes a piece of no length yet. */
static void begin_piece(struct edge *piece, float x, float run, float fall, float sign)
{
	float width = fabsf(run) + LENGTH_MIN;
	float height = greater(fall, width * STEEPNESS_MIN);

	piece->lower_x = x;
	piece->way = copysignf(1, run);
	piece->steepness = height / width;
	piece->sign = sign;
	piece->spread = sign * width / height;
}

static void activate(struct raster *raster, uint32_t number)
{
	const struct polygon *polygon = raster->polygon;
	const struct spot *ends = &polygon->points[number - 1];
	bool falls = ends[0].y < ends[1].y;
	struct spot start = to_raster(raster, ends[!falls]);
	struct spot end = to_raster(raster, ends[falls]);
	float sign = copysignf(1, ends[1].x - ends[0].x);
	float top = (float)(raster->tiles.top * TILE_HEIGHT);

	if (raster->edge_count == raster->edge_capacity)
		raster->edges = memory_reserve(raster->edges, &raster->edge_capacity,
					       raster->edge_count + BATCH, sizeof(*raster->edges));

	struct active_edge *edge = &raster->edges[raster->edge_count++];
	edge->start = start;
	edge->end_y = end.y;
	edge->left = lesser(start.x, end.x);
	edge->right = greater(start.x, end.x);
	edge->slope = (end.x - start.x) / (end.y - start.y + LENGTH_MIN);
	begin_piece(&edge->piece, start.x, end.x - start.x, end.y - start.y, sign);
	edge->last_row = (int)end.y / TILE_HEIGHT;
	edge->stroke.length = 0;
	if (polygon->look.light.lit_pixel && !on_border(polygon->clip, ends[0], ends[1]))
		light_edge(raster, edge, ends[0], ends[1]);

	/* What is above the raster covers the same pixels if it is laid along the top. */
	if (start.y < top) {
		struct edge level = {.upper = {start.x, 0}};

		begin_piece(&level, start.x, end.x - start.x, 0, sign);
		level.lower_x = edge->piece.lower_x = x_at(edge, top);
		deposit(raster, level);
	}
}

static void flush_strokes(struct raster *raster, const struct grid *grid)
{
	raster->canvas->kernels->approach(raster->strokes, raster->stroke_count, grid,
					  raster->distances);
	raster->stroke_count = 0;
}

static void approach(struct raster *raster, const struct active_edge *edge, int row,
		     const struct grid *grid)
{
	struct column_span span = canvas_line_row(&edge->line, row);
	int left = raster->tiles.left * TILE_WIDTH;

	span = (struct column_span){int_max(span.first - left, 0),
				    int_min(span.last - left, raster->width - 1)};
	if (span.first > span.last)
		return;
	raster->near |= tiles_of(span);
	raster->strokes[raster->stroke_count++] = (struct nearby){edge->stroke, span};
	if (raster->stroke_count == BATCH)
		flush_strokes(raster, grid);
}

static void trace_row(struct raster *raster, int row, const struct grid *grid)
{
	float top = (float)(row * TILE_HEIGHT);

	raster->crossed = raster->near = 0;
	for (uint32_t i = raster->first_edge[row - raster->tiles.top]; i; i = raster->next_edge[i])
		activate(raster, i);
	for (size_t i = raster->edge_count; i-- > 0;) {
		struct active_edge *edge = &raster->edges[i];

		if (edge->start.y < top + TILE_HEIGHT && edge->end_y >= top) {
			struct edge piece = edge->piece;

			piece.upper =
				(struct spot){piece.lower_x, greater(edge->start.y, top) - top};
			piece.lower_x = edge->piece.lower_x = x_at(edge, top + TILE_HEIGHT);
			deposit(raster, piece);
		}
		if (edge->stroke.length > 0)
			approach(raster, edge, row, grid);
		if (edge->last_row <= row)
			*edge = raster->edges[--raster->edge_count];
	}
	flush_pieces(raster);
	if (raster->stroke_count)
		flush_strokes(raster, grid);
}

/* The squares of distances from the glow's centre, in its radii. `count` is a multiple of 8. */
static void find_glow_terms(float *terms, int count, float first, float step, float radius)
{
	first /= radius;
	step /= radius;
	for (int i = 0; i < (count & ~7); i++)
		terms[i] = (first + (float)i * step) * (first + (float)i * step);
}

/* `grid` is of the row's first tile. */
static uint64_t glowing_tiles(struct spot radius, const struct grid *grid)
{
	float y = between(0, grid->y, grid->y + (TILE_HEIGHT - 1) * grid->step_y) / radius.y;

	if (fabsf(y) >= GLOW_REACH)
		return 0;

	float reach = sqrtf(GLOW_REACH * GLOW_REACH - y * y) * radius.x;
	float tiles_across = 1 / (TILE_WIDTH * grid->step_x);
	return span_beyond((-reach - grid->x + grid->step_x) * tiles_across - 1) &
	       ~span_beyond((reach - grid->x) * tiles_across);
}

/* Paints those of the covered tiles on which any light falls, and returns them. */
static uint64_t paint_light(const struct raster *raster, int row, const struct grid *grid,
			    struct tile_span covered)
{
	const struct polygon_look *look = &raster->polygon->look;
	struct canvas *canvas = raster->canvas;
	uint64_t glowing = glowing_tiles(look->glow_radius, grid);
	uint64_t lit = covered.some & (glowing | raster->near);
	uint64_t rimmed = raster->near | ~covered.all;
	struct glow_terms glow;

	find_glow_terms(glow.by_row, TILE_HEIGHT, grid->y, grid->step_y, look->glow_radius.y);
	for (uint64_t rest = lit; rest; rest &= rest - 1) {
		int index = __builtin_ctzll(rest);
		struct tile tile = {.column = raster->tiles.left + index, .row = row};

		glow.by_column = raster->glow_terms + (ptrdiff_t)index * TILE_WIDTH;
		canvas->kernels->paint_light(
			canvas_open(canvas, &tile), &look->light,
			glowing >> index & 1 ? &glow : NULL,
			covered.all >> index & 1 ? &weights_full : &raster->weights[index],
			rimmed >> index & 1 ? &raster->distances[index] : NULL);
	}
	canvas->kernels->forget(raster->distances, raster->near & ~lit);
	return lit;
}

/* Works out how the polygon covers the row that has been traced. */
static struct tile_span resolve_row(struct raster *raster, int row)
{
	const struct canvas *canvas = raster->canvas;
	const struct tile_state *below = canvas_state(canvas, raster->tiles.left,
						      int_min(row + 1, raster->tiles.bottom - 1));
	uint64_t whole = raster->inside & ~raster->crossed;
	struct tile_span span = canvas->kernels->resolve(raster->cells, raster->crossed,
							 raster->carry, raster->weights);

	raster->inside = whole;
	for (uint64_t rest = raster->crossed; rest; rest &= rest - 1) {
		ptrdiff_t index = __builtin_ctzll(rest);

		raster->inside |= (uint64_t)(fabsf(raster->carry[index * TILE_WIDTH]) > 0.5F)
				  << index;
		__builtin_prefetch(&below[index]);
	}
	return (struct tile_span){span.some | whole, span.all | whole};
}

static void paint_row(struct raster *raster, int row)
{
	const struct polygon_look *look = &raster->polygon->look;
	struct canvas *canvas = raster->canvas;
	struct tile first = canvas_tile(canvas, raster->tiles.left, row);
	struct grid grid = canvas_grid(canvas, &first, look->glow_center);

	trace_row(raster, row, &grid);

	struct tile_span covered = resolve_row(raster, row);
	covered.some &= tile_set_run(&canvas->marked, row, first.column, raster->tiles.right);
	if (look->light.lit_pixel)
		covered.some &= ~paint_light(raster, row, &grid, covered);
	for (uint64_t rest = covered.some & ~covered.all; rest; rest &= rest - 1) {
		int index = __builtin_ctzll(rest);
		struct tile tile = {.column = first.column + index, .row = row};

		canvas->kernels->paint_weights(canvas_open(canvas, &tile), look->light.pixel,
					       &raster->weights[index]);
	}
	canvas_cover_tiles(canvas, first.column, row, covered.some & covered.all,
			   look->light.pixel);
}

/* Lists each edge under the first row that it bears on, unless that is none. */
static void sort_edges(struct raster *raster)
{
	const struct polygon *polygon = raster->polygon;
	float reach = raster->reach;

	for (uint32_t i = 1; i < polygon->count; i++) {
		struct tile_box tiles = canvas_tiles_in(
			raster->canvas, box_union(box_around(polygon->points[i - 1], reach, reach),
						  box_around(polygon->points[i], reach, reach)));

		if (tiles.right <= raster->tiles.left || tiles.left >= raster->tiles.right ||
		    tiles.top >= raster->tiles.bottom)
			continue;

		uint32_t *first = &raster->first_edge[int_max(tiles.top - raster->tiles.top, 0)];
		raster->next_edge[i] = *first;
		*first = i;
	}
}

static void make_room(struct raster *raster)
{
	size_t columns = (size_t)(raster->tiles.right - raster->tiles.left);
	size_t rows = (size_t)(raster->tiles.bottom - raster->tiles.top);
	size_t column_size = sizeof(struct weights) + sizeof(struct distances) +
			     sizeof(struct cells) + 2 * sizeof(float[TILE_WIDTH]);

	raster->weights = canvas_scratch(raster->canvas,
					 columns * column_size + (rows + raster->polygon->count) *
									 sizeof(uint32_t));
	raster->distances = (struct distances *)(raster->weights + columns);
	raster->glow_terms = (float *)(raster->distances + columns);
	raster->cells = (struct cells *)(raster->glow_terms + raster->width);
	raster->carry = (float *)(raster->cells + columns);
	raster->first_edge = (uint32_t *)(raster->carry + raster->width);
	raster->next_edge = raster->first_edge + rows;
	memset(raster->cells, 0, (size_t)((char *)raster->next_edge - (char *)raster->cells));
}

static void paint_tiles(struct canvas *canvas, const struct polygon *polygon, struct tile_box tiles)
{
	int columns = tiles.right - tiles.left;
	struct raster raster = {canvas, polygon, tiles, columns * TILE_WIDTH,
				.reach = polygon_reach(polygon, canvas)};

	make_room(&raster);
	if (polygon->look.light.lit_pixel) {
		float left = canvas_tile(canvas, tiles.left, 0).centers.left -
			     polygon->look.glow_center.x;

		find_glow_terms(raster.glow_terms, raster.width, left, canvas->pitch.x,
				polygon->look.glow_radius.x);
		canvas->kernels->forget(raster.distances, UINT64_MAX >> (64 - columns));
	}
	sort_edges(&raster);
	for (int row = tiles.top; row < tiles.bottom; row++)
		paint_row(&raster, row);
	free(raster.edges);
}

/* The bounds of the marked tiles in up to 64 columns, which are all that need be worked out. */
static struct tile_box marked_within(const struct canvas *canvas, struct tile_box tiles)
{
	struct tile_box found = {.top = tiles.bottom};
	uint64_t columns = 0;

	for (int row = tiles.top; row < tiles.bottom; row++) {
		uint64_t marked = tile_set_run(&canvas->marked, row, tiles.left, tiles.right);

		columns |= marked;
		if (marked) {
			found.top = int_min(found.top, row);
			found.bottom = row + 1;
		}
	}
	if (columns) {
		found.left = tiles.left + __builtin_ctzll(columns);
		found.right = tiles.left + 64 - __builtin_clzll(columns);
	}
	return found;
}

void polygon_paint(struct canvas *canvas, const void *figure)
{
	struct tile_box all = canvas_walk(canvas, ((const struct polygon *)figure)->bounds).box;

	for (int left = all.left; left < all.right; left += 64) {
		struct tile_box tiles = marked_within(
			canvas, (struct tile_box){left, all.top, int_min(left + 64, all.right),
						  all.bottom});

		if (!tile_box_empty(tiles))
			paint_tiles(canvas, figure, tiles);
	}
}

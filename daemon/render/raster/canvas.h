/*
 * The frame, in tiles. A tile of one colour is kept as that colour, and only the others have
 * pixels, so time and memory follow the edges of what is shown, not the screen.
 *
 * A frame is made in three steps: mark the tiles that may change, paint every figure on those
 * from the lowest up, and settle.
 */
#pragma once

#include <math.h>
#include <stdatomic.h>

#include "daemon/render/raster/frame.h"
#include "daemon/render/raster/kernels.h"
#include "daemon/render/raster/tile-pool.h"
#include "daemon/render/raster/tile-set.h"
#include "daemon/screen.h"

struct canvas {
	struct frame frame;
	const struct kernels *kernels;
	struct screen screen;
	struct spot scale;     /* columns and rows for each of the screen's square pixels */
	struct spot pitch;     /* its inverse */
	struct tile_box tiles; /* all of them */
	struct tile_state *states;
	struct tile_pool pool;
	struct layer {
		struct tile_state *states; /* NULL until it is first needed */
		struct tile_pool pool;
		bool used; /* in this frame */
	} layer;           /* changes places with the two above while it is painted on */
	struct tile_set marked;
	struct tile_set crossings; /* scratch, for polygons */
	struct tile_set changed;
	struct tile_set occupied;
	struct tile_region damage;
	struct tile_region covered;
	void *scratch;
	size_t scratch_size;
	bool incomplete;       /* a figure was left out, for want of memory */
	atomic_bool abandoned; /* set from any thread: nobody will read it, so painting may stop */
};

/* One tile that is being painted. */
struct tile {
	int column;
	int row;
	struct box centers; /* bounds the centres of its pixels, on the screen */
};

struct canvas *canvas_create(const struct screen *screen, const struct kernels *kernels);
void canvas_destroy(struct canvas *canvas);

/* Memory for a figure to work in, aligned for the kernels and valid until the next call. */
void *canvas_scratch(struct canvas *canvas, size_t size);

/* The tiles in which a pixel's centre may be in a box of the screen. */
static inline struct tile_box canvas_tiles_in(const struct canvas *canvas, struct box box)
{
	float across = canvas->scale.x / TILE_WIDTH;
	float down = canvas->scale.y / TILE_HEIGHT;
	float columns = (float)canvas->tiles.right;
	float rows = (float)canvas->tiles.bottom;

	return (struct tile_box){(int)between(box.left * across, 0, columns),
				 (int)between(box.top * down, 0, rows),
				 (int)between(box.right * across + 1, 0, columns),
				 (int)between(box.bottom * down + 1, 0, rows)};
}

static inline void canvas_mark(struct canvas *canvas, struct box box)
{
	tile_set_add(&canvas->marked, canvas_tiles_in(canvas, box));
}

/* The pixels that are within `reach` of a segment. */
struct canvas_line {
	int top; /* in rows of tiles */
	int bottom;
	float left; /* the rest is in columns of pixels */
	float right;
	float middle; /* of its span in the row `top` */
	float slope;  /* for each row of tiles */
	float half_width;
};

static inline struct canvas_line canvas_line(const struct canvas *canvas, struct spot from,
					     struct spot to, float reach)
{
	struct box bounds = box_union(box_around(from, reach, reach), box_around(to, reach, reach));
	struct tile_box tiles = canvas_tiles_in(canvas, bounds);
	float last = (float)(canvas->screen.columns - 1);
	float height = TILE_HEIGHT * canvas->pitch.y;
	bool level = fabsf(to.y - from.y) < 1;
	float slope = level ? 0 : (to.x - from.x) / (to.y - from.y);
	float half_width = reach * sqrtf(1 + slope * slope) + fabsf(slope) * height / 2;

	return (struct canvas_line){
		tiles.top,
		tiles.bottom,
		between(bounds.left * canvas->scale.x, 0, last),
		between(bounds.right * canvas->scale.x, 0, last),
		(from.x + (((float)tiles.top + 0.5F) * height - from.y) * slope) * canvas->scale.x,
		slope * height * canvas->scale.x,
		level ? INFINITY : half_width * canvas->scale.x};
}

static inline struct column_span canvas_line_row(const struct canvas_line *line, int row)
{
	float middle = line->middle + (float)(row - line->top) * line->slope;

	return (struct column_span){
		(int)between(middle - line->half_width, line->left, line->right),
		(int)between(middle + line->half_width, line->left, line->right)};
}

/* The caller must widen the bounds of the marked tiles. */
static inline void canvas_mark_span(struct canvas *canvas, struct column_span span, int row)
{
	uint64_t *words = tile_set_row(&canvas->marked, row);
	unsigned first = (unsigned)span.first / TILE_WIDTH;
	unsigned last = (unsigned)span.last / TILE_WIDTH;
	uint64_t bits = UINT64_MAX << first % 64;

	for (unsigned word = first / 64; word < last / 64; word++, bits = UINT64_MAX)
		words[word] |= bits;
	words[last / 64] |= bits & UINT64_MAX >> (63 - last % 64);
}

void canvas_mark_line(struct canvas *canvas, struct spot from, struct spot to, float reach);

/* Visits the marked tiles in a box: `for (walk = canvas_walk(...); canvas_step(&walk);)`. */
struct canvas_walk {
	const struct canvas *canvas;
	struct tile_box box;
	struct tile tile;
};

static inline struct tile canvas_tile(const struct canvas *canvas, int column, int row)
{
	float left = (float)(column * TILE_WIDTH) + 0.5F;
	float top = (float)(row * TILE_HEIGHT) + 0.5F;

	return (struct tile){column,
			     row,
			     {left * canvas->pitch.x, top * canvas->pitch.y,
			      (left + (TILE_WIDTH - 1)) * canvas->pitch.x,
			      (top + (TILE_HEIGHT - 1)) * canvas->pitch.y}};
}

static inline struct canvas_walk canvas_walk(const struct canvas *canvas, struct box box)
{
	struct tile_box tiles =
		tile_box_common(canvas_tiles_in(canvas, box), canvas->marked.bounds);

	if (tile_box_empty(tiles))
		tiles = (struct tile_box){0};
	return (struct canvas_walk){canvas, tiles, {.column = tiles.left - 1, .row = tiles.top}};
}

static inline bool canvas_step(struct canvas_walk *walk)
{
	int column = walk->tile.column + 1;

	for (int row = walk->tile.row; row < walk->box.bottom; row++, column = walk->box.left) {
		column = tile_set_find(&walk->canvas->marked, row, column, walk->box.right, true);
		if (column < walk->box.right) {
			walk->tile = canvas_tile(walk->canvas, column, row);
			return true;
		}
	}
	return false;
}

/* The tile's pixels, measured from a point of the screen. */
static inline struct grid canvas_grid(const struct canvas *canvas, const struct tile *tile,
				      struct spot origin)
{
	return (struct grid){tile->centers.left - origin.x, tile->centers.top - origin.y,
			     canvas->pitch.x, canvas->pitch.y};
}

static inline struct tile_state *canvas_state(const struct canvas *canvas, int column, int row)
{
	return &canvas->states[row * canvas->tiles.right + column];
}

/* Gives a marked tile pixels, for a kernel to paint over. */
static inline struct paint_target canvas_open(struct canvas *canvas, const struct tile *tile)
{
	struct tile_state *state = canvas_state(canvas, tile->column, tile->row);

	if (!state->block)
		state->block = tile_pool_take(&canvas->pool);

	struct paint_target target = {tile_pool_pixels(&canvas->pool, state->block),
				      state->next != 0};
	if (target.blend && state->next != TILE_DETAILED)
		canvas->kernels->fill(target.pixels, state->next);
	state->next = TILE_DETAILED;
	return target;
}

/* Paints the whole of a marked tile. */
static inline void canvas_cover(struct canvas *canvas, const struct tile *tile, uint32_t pixel)
{
	uint32_t *next = &canvas_state(canvas, tile->column, tile->row)->next;

	if (*next == 0 || pixel >> 24 == 0xff)
		*next = pixel;
	else if (*next != TILE_DETAILED)
		*next = pixel_over(pixel, *next);
	else if (pixel)
		canvas->kernels->paint_flat(canvas_open(canvas, tile), pixel, &mask_full);
}

/* The same for several in a row, a bit for each from the column `first` on. */
static inline void canvas_cover_tiles(struct canvas *canvas, int first, int row, uint64_t tiles,
				      uint32_t pixel)
{
	struct tile_state *states = canvas_state(canvas, first, row);

	for (; tiles; tiles &= tiles - 1) {
		int index = __builtin_ctzll(tiles);

		if (states[index].next == 0)
			states[index].next = pixel;
		else
			canvas_cover(canvas, &(struct tile){.column = first + index, .row = row},
				     pixel);
	}
}

/*
 * Between these two, painting goes to a clear layer, and must keep within `bounds`. The layer is
 * then laid on the canvas as one picture, so that its parts do not show through one another.
 * What is outside `clip` is left out.
 */
void canvas_begin_layer(struct canvas *canvas);
void canvas_end_layer(struct canvas *canvas, struct box bounds, uint8_t opacity, struct box clip);

/* Completes `frame`. */
void canvas_settle(struct canvas *canvas);

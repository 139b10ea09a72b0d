#include "daemon/render/raster/canvas.h"

#include <math.h>
#include <stdlib.h>
#include <sys/param.h>

#include "daemon/memory.h"

#define CACHE_LINE 64

static void read_pixels(const struct canvas *canvas, pixman_box32_t box, uint32_t *out,
			ptrdiff_t stride)
{
	for (int y = box.y1; y < box.y2 && box.x1 < box.x2; y++, out += stride) {
		for (int x = box.x1, end; x < box.x2; x = end) {
			const struct tile_state *state =
				canvas_state(canvas, x / TILE_WIDTH, y / TILE_HEIGHT);
			const uint32_t *line =
				state->block ? tile_pool_pixels(&canvas->pool, state->block) +
						       (ptrdiff_t)(y % TILE_HEIGHT) * TILE_WIDTH
					     : NULL;

			end = int_min(x - x % TILE_WIDTH + TILE_WIDTH, box.x2);
			for (; x < end; x++)
				out[x - box.x1] = line ? line[x % TILE_WIDTH] : state->shown;
		}
	}
}

/* The box must hold whole tiles. */
static void read_tiles(const struct canvas *canvas, pixman_box32_t box, uint32_t *out,
		       ptrdiff_t stride)
{
	for (int y = box.y1; y < box.y2; y += TILE_HEIGHT, out += TILE_HEIGHT * stride)
		canvas->kernels->show(canvas_state(canvas, box.x1 / TILE_WIDTH, y / TILE_HEIGHT),
				      (box.x2 - box.x1) / TILE_WIDTH, canvas->pool.pixels, out,
				      stride);
}

/* Only at the screen's edge, or a crop's, does a box hold part of a tile. */
__attribute__((noinline)) static void
read_with_border(const struct canvas *canvas, pixman_box32_t box, uint32_t *out, ptrdiff_t stride)
{
	pixman_box32_t inner = {roundup(box.x1, TILE_WIDTH), roundup(box.y1, TILE_HEIGHT),
				box.x2 - box.x2 % TILE_WIDTH, box.y2 - box.y2 % TILE_HEIGHT};
	const pixman_box32_t sides[] = {
		{box.x1, box.y1, box.x2, inner.y1},
		{box.x1, inner.y1, inner.x1, inner.y2},
		{inner.x2, inner.y1, box.x2, inner.y2},
		{box.x1, inner.y2, box.x2, box.y2},
	};

	if (inner.x1 >= inner.x2 || inner.y1 >= inner.y2) {
		read_pixels(canvas, box, out, stride);
		return;
	}
	read_tiles(canvas, inner, out + (inner.y1 - box.y1) * stride + (inner.x1 - box.x1), stride);
	for (const pixman_box32_t *side = sides; side < sides + 4; side++)
		read_pixels(canvas, *side, out + (side->y1 - box.y1) * stride + (side->x1 - box.x1),
			    stride);
}

static void read_box(const struct frame *frame, pixman_box32_t box, uint32_t *out, ptrdiff_t stride)
{
	if ((box.x1 | box.x2) % TILE_WIDTH == 0 && (box.y1 | box.y2) % TILE_HEIGHT == 0)
		read_tiles(frame->source, box, out, stride);
	else
		read_with_border(frame->source, box, out, stride);
}

struct canvas *canvas_create(const struct screen *screen, const struct kernels *kernels)
{
	struct canvas *canvas = memory_new(sizeof(*canvas));
	int columns = (screen->columns + TILE_WIDTH - 1) / TILE_WIDTH;
	int rows = (screen->rows + TILE_HEIGHT - 1) / TILE_HEIGHT;

	canvas->kernels = kernels;
	canvas->screen = *screen;
	canvas->scale = (struct spot){(float)screen->columns / (float)screen->width,
				      (float)screen->rows / (float)screen->height};
	canvas->pitch = (struct spot){1 / canvas->scale.x, 1 / canvas->scale.y};
	canvas->tiles = (struct tile_box){0, 0, columns, rows};
	canvas->frame =
		(struct frame){screen->columns,         screen->rows, &canvas->damage.region,
			       &canvas->covered.region, read_box,     .source = canvas};
	canvas->states = memory_new((size_t)columns * (size_t)rows * sizeof(*canvas->states));
	tile_pool_init(&canvas->pool, (size_t)columns * (size_t)rows);
	tile_set_init(&canvas->marked, columns, rows);
	tile_set_init(&canvas->crossings, columns, rows);
	tile_set_init(&canvas->changed, columns, rows);
	tile_set_init(&canvas->occupied, columns, rows);
	tile_region_init(&canvas->damage);
	tile_region_init(&canvas->covered);
	tile_set_add(&canvas->changed, canvas->tiles);
	return canvas;
}

void canvas_destroy(struct canvas *canvas)
{
	if (!canvas)
		return;
	tile_pool_finish(&canvas->pool);
	free(canvas->states);
	if (canvas->layer.states)
		tile_pool_finish(&canvas->layer.pool);
	free(canvas->layer.states);
	tile_set_finish(&canvas->marked);
	tile_set_finish(&canvas->crossings);
	tile_set_finish(&canvas->changed);
	tile_set_finish(&canvas->occupied);
	tile_region_finish(&canvas->damage);
	tile_region_finish(&canvas->covered);
	free(canvas->scratch);
	free(canvas);
}

void *canvas_scratch(struct canvas *canvas, size_t size)
{
	canvas->scratch =
		memory_reserve(canvas->scratch, &canvas->scratch_size, size + CACHE_LINE, 1);
	return (char *)canvas->scratch + -(uintptr_t)canvas->scratch % CACHE_LINE;
}

void canvas_mark_line(struct canvas *canvas, struct spot from, struct spot to, float reach)
{
	struct canvas_line line = canvas_line(canvas, from, to, reach);

	for (int row = line.top; row < line.bottom; row++) {
		struct column_span span = canvas_line_row(&line, row);

		tile_set_add(&canvas->marked,
			     (struct tile_box){span.first / TILE_WIDTH, row,
					       span.last / TILE_WIDTH + 1, row + 1});
	}
}

static void swap_layer(struct canvas *canvas)
{
	struct layer other = canvas->layer;

	canvas->layer = (struct layer){canvas->states, canvas->pool, true};
	canvas->states = other.states;
	canvas->pool = other.pool;
}

void canvas_begin_layer(struct canvas *canvas)
{
	size_t count = (size_t)canvas->tiles.right * (size_t)canvas->tiles.bottom;

	if (!canvas->layer.states) {
		canvas->layer.states = memory_new(count * sizeof(*canvas->states));
		tile_pool_init(&canvas->layer.pool, count);
	}
	swap_layer(canvas);
}

/* Lays a tile of the layer on the canvas, where the edge of the clip runs through it. */
static void lay_clipped(struct canvas *canvas, const struct tile *tile,
			const struct tile_state *state, const struct mask *share, struct box clip)
{
	struct grid grid = canvas_grid(canvas, tile, (struct spot){0, 0});
	uint32_t flat[TILE_AREA];
	struct mask mask;

	for (int i = 0; i < TILE_AREA; i++) {
		int row = i / TILE_WIDTH;
		struct spot center = {grid.x + (float)(i % TILE_WIDTH) * grid.step_x,
				      grid.y + (float)row * grid.step_y};

		mask.at[i] = box_holds(clip, box_around(center, 0, 0)) ? share->at[i] : 0;
		flat[i] = state->next;
	}
	canvas->kernels->paint_image(canvas_open(canvas, tile),
				     state->next == TILE_DETAILED
					     ? tile_pool_pixels(&canvas->layer.pool, state->block)
					     : flat,
				     &mask);
}

void canvas_end_layer(struct canvas *canvas, struct box bounds, uint8_t opacity, struct box clip)
{
	struct layer *layer = &canvas->layer;
	struct mask share;

	swap_layer(canvas);
	for (int i = 0; i < TILE_AREA; i++)
		share.at[i] = (float)opacity / 255;
	for (struct canvas_walk walk = canvas_walk(canvas, bounds); canvas_step(&walk);) {
		struct tile_state *state =
			&layer->states[walk.tile.row * canvas->tiles.right + walk.tile.column];
		bool whole = box_holds(clip, walk.tile.centers);

		if (whole && state->next == TILE_DETAILED)
			canvas->kernels->paint_image(canvas_open(canvas, &walk.tile),
						     tile_pool_pixels(&layer->pool, state->block),
						     &share);
		else if (whole)
			canvas_cover(canvas, &walk.tile, pixel_scale(state->next, opacity));
		else if (state->next && !box_is_empty(box_common(clip, walk.tile.centers)))
			lay_clipped(canvas, &walk.tile, state, &share, clip);
		if (state->block)
			tile_pool_give(&layer->pool, state->block);
		*state = (struct tile_state){0};
	}
}

/* Settles up to 64 tiles of a row, and says whether any was filled or emptied. */
static bool settle_word(struct canvas *canvas, int row, int word)
{
	uint64_t marked = tile_set_row(&canvas->marked, row)[word];
	uint64_t *occupied = &tile_set_row(&canvas->occupied, row)[word];
	struct tile_state *states = canvas_state(canvas, word * 64, row);
	uint64_t changed = marked;
	uint64_t in_use = marked;

	if (!marked)
		return false;
	for (uint64_t rest = marked; rest; rest &= rest - 1) {
		unsigned index = (unsigned)__builtin_ctzll(rest);
		struct tile_state *state = &states[index];
		uint32_t next = state->next;

		if (next == 0)
			in_use &= ~(UINT64_C(1) << index);
		if (next != TILE_DETAILED && next == state->shown)
			changed &= ~(UINT64_C(1) << index);
		if (next != TILE_DETAILED && state->block) {
			tile_pool_give(&canvas->pool, state->block);
			state->block = 0;
		}
		state->shown = next;
		state->next = 0;
	}
	tile_set_row(&canvas->changed, row)[word] |= changed;

	uint64_t flipped = (*occupied & marked) ^ in_use;
	*occupied ^= flipped;
	return flipped != 0;
}

void canvas_settle(struct canvas *canvas)
{
	struct tile_box bounds = canvas->marked.bounds;
	bool coverage_changed = false;

	for (int row = bounds.top; row < bounds.bottom; row++)
		for (int word = bounds.left / 64; word * 64 < bounds.right; word++)
			coverage_changed |= settle_word(canvas, row, word);
	tile_set_widen(&canvas->changed, bounds);
	tile_set_widen(&canvas->occupied, bounds);
	tile_region_set(&canvas->damage, &canvas->changed, canvas->frame.columns,
			canvas->frame.rows);
	if (coverage_changed)
		tile_region_set(&canvas->covered, &canvas->occupied, canvas->frame.columns,
				canvas->frame.rows);
	tile_set_clear(&canvas->marked);
	tile_set_clear(&canvas->changed);
	tile_pool_trim(&canvas->pool, canvas->states,
		       (size_t)canvas->tiles.right * (size_t)canvas->tiles.bottom);
	if (!canvas->layer.used)
		tile_pool_trim(&canvas->layer.pool, NULL, 0);
	canvas->layer.used = false;
}

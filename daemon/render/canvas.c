#include "daemon/render/canvas.h"

#include <math.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "daemon/memory.h"
#include "protocol/limit.h"

const struct mask mask_full = {{[0 ... TILE_AREA - 1] = 1}};

static size_t band_pixels(const struct canvas *canvas)
{
	return (size_t)canvas->frame.stride * TILE_HEIGHT;
}

static size_t frame_bytes(const struct canvas *canvas)
{
	return band_pixels(canvas) * (size_t)canvas->tiles.bottom * sizeof(uint32_t);
}

/* A huge page would make two megabytes resident for the sake of one tile. */
static uint32_t *map_pixels(size_t bytes)
{
	void *pixels =
		mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	memory_check(pixels == MAP_FAILED ? NULL : pixels);
	madvise(pixels, bytes, MADV_NOHUGEPAGE);
	return pixels;
}

static void read_box(const struct frame *frame, pixman_box32_t box, uint32_t *out, ptrdiff_t stride)
{
	for (ptrdiff_t y = box.y1; y < box.y2; y++, out += stride)
		for (int x = box.x1; x < box.x2; x++)
			out[x - box.x1] = frame->pixels[y * frame->stride + x];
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
	canvas->frame = (struct frame){.columns = screen->columns,
				       .rows = screen->rows,
				       .stride = columns * TILE_WIDTH,
				       .read = read_box,
				       .damage = &canvas->damage.region,
				       .covered = &canvas->covered.region};
	canvas->frame.pixels = canvas->pixels = map_pixels(frame_bytes(canvas));
	canvas->colors = memory_new((size_t)columns * (size_t)rows * sizeof(*canvas->colors));
	tile_set_init(&canvas->marked, columns, rows);
	tile_set_init(&canvas->crossings, columns, rows);
	tile_set_init(&canvas->changed, columns, rows);
	tile_set_init(&canvas->occupied, columns, rows);
	tile_region_init(&canvas->damage);
	tile_region_init(&canvas->covered);
	canvas->vacated_ns = memory_resize(NULL, (size_t)rows, sizeof(int64_t));
	for (int row = 0; row < rows; row++)
		canvas->vacated_ns[row] = NEVER;
	tile_set_add(&canvas->changed, canvas->tiles);
	return canvas;
}

void canvas_destroy(struct canvas *canvas)
{
	if (!canvas)
		return;
	munmap(canvas->pixels, frame_bytes(canvas));
	free(canvas->colors);
	tile_set_finish(&canvas->marked);
	tile_set_finish(&canvas->crossings);
	tile_set_finish(&canvas->changed);
	tile_set_finish(&canvas->occupied);
	tile_region_finish(&canvas->damage);
	tile_region_finish(&canvas->covered);
	free(canvas->vacated_ns);
	free(canvas->scratch);
	free(canvas);
}

void *canvas_scratch(struct canvas *canvas, size_t size)
{
	canvas->scratch = memory_reserve(canvas->scratch, &canvas->scratch_size, size, 1);
	return canvas->scratch;
}

void canvas_mark_line(struct canvas *canvas, struct spot from, struct spot to, float reach)
{
	struct box bounds = box_union(box_around(from, reach, reach), box_around(to, reach, reach));
	struct tile_box tiles = canvas_tiles_in(canvas, bounds);
	float height = TILE_HEIGHT * canvas->pitch.y;

	if (tiles.bottom - tiles.top <= 1 || tiles.right - tiles.left <= 1 ||
	    fabsf(to.y - from.y) < 1) {
		tile_set_add(&canvas->marked, tiles);
		return;
	}

	float slope = (to.x - from.x) / (to.y - from.y);
	for (int row = tiles.top; row < tiles.bottom; row++) {
		float upper = from.x + ((float)row * height - reach - from.y) * slope;
		float lower = upper + (height + 2 * reach) * slope;
		struct tile_box span = canvas_tiles_in(
			canvas, (struct box){.left = lesser(upper, lower) - reach,
					     .right = greater(upper, lower) + reach});

		span.top = row;
		span.bottom = row + 1;
		tile_set_add(&canvas->marked, tile_box_common(span, tiles));
	}
}

/* Settles up to 64 tiles of a row, and returns the bits of those that were filled or emptied. */
static uint64_t settle_word(struct canvas *canvas, int row, int word)
{
	uint64_t marked = tile_set_row(&canvas->marked, row)[word];
	uint64_t *occupied = &tile_set_row(&canvas->occupied, row)[word];
	uint64_t changed = 0;
	uint64_t in_use = 0;

	for (uint64_t rest = marked; rest; rest &= rest - 1) {
		int bit = __builtin_ctzll(rest);
		struct tile_colors *colors = canvas_colors(canvas, word * 64 + bit, row);
		uint32_t next = colors->next;

		if (next != colors->shown)
			canvas->kernels->fill(canvas_target(canvas, word * 64 + bit, row), next);
		changed |= (uint64_t)(next != colors->shown || next == TILE_DETAILED) << bit;
		in_use |= (uint64_t)(next != 0) << bit;
		*colors = (struct tile_colors){.shown = next};
	}
	tile_set_row(&canvas->changed, row)[word] |= changed;

	uint64_t flipped = (*occupied & marked) ^ in_use;
	*occupied ^= flipped;
	return flipped;
}

void canvas_settle(struct canvas *canvas, int64_t now_ns)
{
	struct tile_box bounds = canvas->marked.bounds;
	bool coverage_changed = false;

	for (int row = bounds.top; row < bounds.bottom; row++) {
		for (int word = bounds.left / 64; word * 64 < bounds.right; word++) {
			uint64_t flipped = settle_word(canvas, row, word);

			if (flipped & ~tile_set_row(&canvas->occupied, row)[word])
				canvas->vacated_ns[row] = now_ns;
			coverage_changed |= flipped != 0;
		}
	}
	tile_set_widen(&canvas->changed, bounds);
	tile_set_widen(&canvas->occupied, bounds);
	tile_region_set(&canvas->damage, &canvas->changed, canvas->frame.columns,
			canvas->frame.rows);
	if (coverage_changed)
		tile_region_set(&canvas->covered, &canvas->occupied, canvas->frame.columns,
				canvas->frame.rows);
	tile_set_clear(&canvas->marked);
	tile_set_clear(&canvas->changed);
}

/* Whether a run of the frame's memory, counted in pixels, meets an occupied tile. */
static bool run_in_use(const struct canvas *canvas, size_t first, size_t end)
{
	size_t stride = (size_t)canvas->frame.stride;

	for (; first < end; first += stride - first % stride) {
		int row = (int)(first / stride / TILE_HEIGHT);
		int left = (int)(first % stride / TILE_WIDTH);
		int right = int_min(left + (int)((end - first) / TILE_WIDTH), canvas->tiles.right);

		if (row < canvas->tiles.bottom &&
		    tile_set_find(&canvas->occupied, row, left, right, true) < right)
			return true;
	}
	return false;
}

static void release_rows(const struct canvas *canvas, int top, int bottom)
{
	size_t page = (size_t)sysconf(_SC_PAGESIZE) / sizeof(uint32_t);
	size_t end = (size_t)bottom * band_pixels(canvas);

	for (size_t at = (size_t)top * band_pixels(canvas) / page * page; at < end; at += page) {
		size_t first = at;

		while (at < end && !run_in_use(canvas, at, at + page))
			at += page;
		if (at > first)
			madvise(canvas->pixels + first, (at - first) * sizeof(uint32_t),
				MADV_DONTNEED);
	}
}

void canvas_release(struct canvas *canvas, int64_t before_ns)
{
	for (int row = 0; row < canvas->tiles.bottom; row++) {
		int top = row;

		for (; row < canvas->tiles.bottom && canvas->vacated_ns[row] < before_ns; row++)
			canvas->vacated_ns[row] = NEVER;
		if (row > top)
			release_rows(canvas, top, row);
	}
}

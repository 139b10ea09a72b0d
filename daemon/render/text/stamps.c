#include "daemon/render/text/stamps.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "daemon/memory.h"
#include "daemon/render/raster/kernels.h"

/* Twice what the digits of a clock take that fills a third of a 4K screen. */
#define CACHE_BYTES ((size_t)20 << 20)
#define CACHE_SHARE_OF_BUDGET 16

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static TAILQ_HEAD(, stamp) kept = TAILQ_HEAD_INITIALIZER(kept); /* the longest unused is first */
static size_t kept_bytes;
static size_t list_count;

static size_t bytes_of(int columns, int rows)
{
	return sizeof(struct stamp) + 2 * (size_t)columns * (size_t)rows;
}

/* Needs the lock. */
static void drop_unused(size_t most_bytes)
{
	for (struct stamp *stamp = TAILQ_FIRST(&kept), *next; stamp && kept_bytes > most_bytes;
	     stamp = next) {
		next = TAILQ_NEXT(stamp, link);
		if (stamp->holders > 0)
			continue;
		TAILQ_REMOVE(&kept, stamp, link);
		memory_recharge(&kept_bytes, kept_bytes - bytes_of(stamp->columns, stamp->rows));
		free(stamp);
	}
}

struct stamps *stamps_create(const struct block_style *style)
{
	struct stamps *stamps = memory_new(sizeof(*stamps));

	for (uint32_t i = 0; i < 256; i++) {
		stamps->ink[i] = pixel_scale(pixel_from_color(style->color), i);
		stamps->outline[i] = pixel_scale(pixel_from_color(style->outline_color), i);
	}
	memory_charge(sizeof(*stamps));
	pthread_mutex_lock(&lock);
	list_count++;
	pthread_mutex_unlock(&lock);
	return stamps;
}

void stamps_destroy(struct stamps *stamps)
{
	if (!stamps)
		return;
	pthread_mutex_lock(&lock);
	for (int i = 0; i < stamps->count; i++)
		stamps->items[i].stamp->holders--;
	if (--list_count == 0)
		drop_unused(0);
	pthread_mutex_unlock(&lock);
	memory_refund(sizeof(*stamps));
	free(stamps);
}

/* Needs the lock. */
static void add(struct stamps *stamps, struct stamp *stamp, int x, int y)
{
	x += stamp->left;
	y += stamp->top;
	stamp->holders++;
	TAILQ_INSERT_TAIL(&kept, stamp, link);
	stamps->items[stamps->count++] =
		(struct stamping){stamp, {x, y, x + stamp->columns, y + stamp->rows}};
}

bool stamps_add_kept(struct stamps *stamps, uint64_t key, int x, int y)
{
	struct stamp *stamp;

	pthread_mutex_lock(&lock);
	TAILQ_FOREACH(stamp, &kept, link)
		if (stamp->key == key)
			break;
	if (stamp) {
		TAILQ_REMOVE(&kept, stamp, link);
		add(stamps, stamp, x, y);
	}
	pthread_mutex_unlock(&lock);
	return stamp != NULL;
}

static struct stamp *create_stamp(uint64_t key, const struct block *glyph,
				  const struct block_style *style, struct spot origin)
{
	struct stamp *stamp = memory_new(bytes_of(glyph->columns, glyph->rows));
	const uint32_t *pixels = pixman_image_get_data(glyph->pixels);
	size_t count = (size_t)glyph->columns * (size_t)glyph->rows;
	uint8_t *outer = block_dilate(glyph, style);

	*stamp = (struct stamp){key, glyph->columns, glyph->rows, -(int)origin.x,
				.top = -(int)origin.y};
	for (size_t i = 0; i < count; i++)
		stamp->coverage[i] = (uint8_t)(pixels[i] >> 24);
	memcpy(stamp->coverage + count, outer, count);
	free(outer);
	return stamp;
}

bool stamps_add_new(struct stamps *stamps, uint64_t key, int x, int y, const struct block *glyph,
		    const struct block_style *style, struct spot origin)
{
	size_t budget = MIN(CACHE_BYTES, memory_budget() / CACHE_SHARE_OF_BUDGET);
	size_t bytes = bytes_of(glyph->columns, glyph->rows);

	if (!glyph->pixels || bytes > budget)
		return false;

	struct stamp *stamp = create_stamp(key, glyph, style, origin);
	pthread_mutex_lock(&lock);
	drop_unused(budget - bytes);

	bool fits = kept_bytes + bytes <= budget;
	if (fits) {
		memory_recharge(&kept_bytes, kept_bytes + bytes);
		add(stamps, stamp, x, y);
	} else {
		free(stamp);
	}
	pthread_mutex_unlock(&lock);
	return fits;
}

/* One of a stamp's two coverages, in a tile. Its top left is at `x` and `y` there. */
static void copy_part(uint8_t out[TILE_AREA], const struct stamp *stamp, int plane, int x, int y,
		      struct tile_box part)
{
	const uint8_t *in = stamp->coverage +
			    (plane * stamp->rows + part.top - y) * stamp->columns + part.left - x;
	size_t width = (size_t)(part.right - part.left);

	if (width * (size_t)(part.bottom - part.top) < TILE_AREA)
		memset(out, 0, TILE_AREA);
	out += part.top * TILE_WIDTH + part.left;
	for (int row = part.top; row < part.bottom;
	     row++, out += TILE_WIDTH, in += stamp->columns) {
		if (width == TILE_WIDTH) /* a constant length needs no call */
			memcpy(out, in, TILE_WIDTH);
		else
			memcpy(out, in, width);
	}
}

/* Inks add up, so that letters which join have no seam. */
static void merge(uint8_t (*restrict sums)[TILE_AREA], uint8_t (*restrict own)[TILE_AREA])
{
	for (int i = 0; i < TILE_AREA; i++) {
		uint8_t room = (uint8_t)~sums[0][i];
		uint8_t ink = (uint8_t)(sums[0][i] + (own[0][i] < room ? own[0][i] : room));
		uint8_t outer = sums[1][i] > own[1][i] ? sums[1][i] : own[1][i];

		sums[0][i] = ink;
		sums[1][i] = outer > ink ? outer : ink;
	}
}

static uint32_t pixel_of(const struct stamps *stamps, uint8_t ink, uint8_t outer)
{
	return stamps->ink[ink] + stamps->outline[outer - ink];
}

bool stamps_read_tile(const struct stamps *stamps, int left, int top, uint32_t *pixels)
{
	uint8_t sums[2][TILE_AREA]; /* as a stamp's coverage */
	uint8_t own[2][TILE_AREA];
	int found = 0;

	for (int i = 0; i < stamps->count; i++) {
		struct tile_box box = stamps->items[i].box;

		box = (struct tile_box){box.left - left, box.top - top, box.right - left,
					box.bottom - top};

		struct tile_box part =
			tile_box_common(box, (struct tile_box){0, 0, TILE_WIDTH, TILE_HEIGHT});
		if (tile_box_empty(part))
			continue;
		for (int plane = 0; plane < 2; plane++)
			copy_part(found ? own[plane] : sums[plane], stamps->items[i].stamp, plane,
				  box.left, box.top, part);
		if (found++)
			merge(sums, own);
	}
	if (!found)
		return false;

	uint32_t first = pixel_of(stamps, sums[0][0], sums[1][0]);
	if (memcmp(sums[0], sums[0] + 1, TILE_AREA - 1) == 0 &&
	    memcmp(sums[1], sums[1] + 1, TILE_AREA - 1) == 0) {
		for (int i = 0; i < TILE_AREA; i++)
			pixels[i] = first;
		return first != 0;
	}
	for (int i = 0; i < TILE_AREA; i++)
		pixels[i] = pixel_of(stamps, sums[0][i], sums[1][i]);
	return true;
}

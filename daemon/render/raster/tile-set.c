#include "daemon/render/raster/tile-set.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "daemon/memory.h"
#include "daemon/render/raster/kernels.h"

static const struct tile_box no_tiles = {INT_MAX, INT_MAX, 0, 0};

void tile_set_init(struct tile_set *set, int columns, int rows)
{
	set->words_per_row = columns / 64 + 1;
	set->words = memory_new((size_t)set->words_per_row * (size_t)rows * sizeof(uint64_t));
	set->bounds = no_tiles;
}

void tile_set_finish(struct tile_set *set)
{
	free(set->words);
}

void tile_set_clear(struct tile_set *set)
{
	if (!tile_box_empty(set->bounds)) {
		uint64_t *first = tile_set_row(set, set->bounds.top);
		uint64_t *end = tile_set_row(set, set->bounds.bottom);
		memset(first, 0, (size_t)(end - first) * sizeof(*first));
	}
	set->bounds = no_tiles;
}

size_t tile_set_count(const struct tile_set *set)
{
	size_t count = 0;

	for (int row = set->bounds.top; row < set->bounds.bottom; row++)
		for (int word = set->bounds.left / 64; word * 64 < set->bounds.right; word++)
			count += (size_t)__builtin_popcountll(tile_set_row(set, row)[word]);
	return count;
}

void tile_set_add(struct tile_set *set, struct tile_box box)
{
	if (tile_box_empty(box))
		return;
	tile_set_widen(set, box);
	for (int word = box.left / 64; word * 64 < box.right; word++) {
		uint64_t bits = tile_box_bits(box, word);

		for (int row = box.top; row < box.bottom; row++)
			tile_set_row(set, row)[word] |= bits;
	}
}

void tile_set_add_between(struct tile_set *set, const struct tile_set *from, struct tile_box within)
{
	within = tile_box_common(within, from->bounds);
	if (tile_box_empty(within))
		return;
	tile_set_widen(set, within);
	for (int row = within.top; row < within.bottom; row++) {
		uint64_t carry = 0;

		for (int i = 0; i * 64 < within.right; i++) {
			uint64_t parity = tile_set_row(from, row)[i] ^ carry;
			for (int shift = 1; shift < 64; shift *= 2)
				parity ^= parity << shift;
			if (i >= within.left / 64)
				tile_set_row(set, row)[i] |= parity & tile_box_bits(within, i);
			carry = parity >> 63;
		}
	}
}

void tile_region_init(struct tile_region *region)
{
	*region = (struct tile_region){0};
	pixman_region32_init(&region->region);
}

void tile_region_finish(struct tile_region *region)
{
	free(region->data);
}

static bool same_as_above(const struct tile_set *set, int row)
{
	const uint64_t *words = tile_set_row(set, row);
	uint64_t differences = 0;

	for (int i = 0; i < set->words_per_row; i++)
		differences |= words[i] ^ words[i - set->words_per_row];
	return differences == 0;
}

/* Notes where each run of tiles begins and ends, in pixels. A row's last bit is never set. */
static size_t find_runs(const struct tile_set *set, int row, pixman_box32_t *boxes)
{
	const uint64_t *words = tile_set_row(set, row);
	uint64_t before = 0;
	size_t begun = 0;
	size_t ended = 0;

	for (int i = 0; i < set->words_per_row; before = words[i++] >> 63) {
		uint64_t after_one = words[i] << 1 | before;

		for (uint64_t rest = words[i] & ~after_one; rest; rest &= rest - 1)
			boxes[begun++].x1 = (i * 64 + __builtin_ctzll(rest)) * TILE_WIDTH;
		for (uint64_t rest = ~words[i] & after_one; rest; rest &= rest - 1)
			boxes[ended++].x2 = (i * 64 + __builtin_ctzll(rest)) * TILE_WIDTH;
	}
	return ended;
}

/* The boxes come out in pixman's own order, and having it sort them again took longer than all
 * this. */
void tile_region_set(struct tile_region *region, const struct tile_set *set, int columns, int rows)
{
	pixman_box32_t extents = {.x1 = INT32_MAX};
	pixman_box32_t *boxes = NULL;
	size_t count = 0;

	for (int row = set->bounds.top, below; row < set->bounds.bottom; row = below) {
		size_t size = sizeof(*region->data) +
			      (count + 32 * (size_t)set->words_per_row) * sizeof(*boxes);

		if (size > region->size)
			region->data = memory_reserve(region->data, &region->size, size, 1);
		boxes = (pixman_box32_t *)(region->data + 1);
		for (below = row + 1; below < set->bounds.bottom && same_as_above(set, below);)
			below++;
		for (size_t end = count + find_runs(set, row, boxes + count); count < end;
		     count++) {
			pixman_box32_t *box = &boxes[count];

			box->x2 = int_min(box->x2, columns);
			box->y1 = row * TILE_HEIGHT;
			box->y2 = int_min(below * TILE_HEIGHT, rows);
			extents = (pixman_box32_t){int_min(extents.x1, box->x1), boxes->y1,
						   int_max(extents.x2, box->x2), box->y2};
		}
	}
	if (count == 0) {
		pixman_region32_init(&region->region);
		return;
	}
	*region->data = (pixman_region32_data_t){(long)count, (long)count};
	region->region = (pixman_region32_t){extents, count > 1 ? region->data : NULL};
}

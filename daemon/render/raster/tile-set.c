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
	pixman_region32_fini(&region->region);
	free(region->boxes);
}

/* The first row after this one that differs from it. */
static int end_of_band(const struct tile_set *set, int row)
{
	const uint64_t *words = tile_set_row(set, row);
	const uint64_t *end = tile_set_row(set, set->bounds.bottom - 1);
	const uint64_t *word = words;

	while (word < end && word[0] == word[set->words_per_row])
		word++;
	return row + 1 + (int)(word - words) / set->words_per_row;
}

void tile_region_set(struct tile_region *region, const struct tile_set *set, int columns, int rows)
{
	int end = set->bounds.right;
	size_t count = 0;

	for (int row = set->bounds.top, below; row < set->bounds.bottom; row = below) {
		below = end_of_band(set, row);
		for (int left = tile_set_find(set, row, 0, end, true); left < end;) {
			int right = tile_set_find(set, row, left, end, false);

			if (count == region->capacity)
				region->boxes = memory_reserve(region->boxes, &region->capacity,
							       count + 1, sizeof(*region->boxes));
			region->boxes[count++] =
				(pixman_box32_t){left * TILE_WIDTH, row * TILE_HEIGHT,
						 int_min(right * TILE_WIDTH, columns),
						 int_min(below * TILE_HEIGHT, rows)};
			left = tile_set_find(set, row, right, end, true);
		}
	}
	pixman_region32_fini(&region->region);
	if (!pixman_region32_init_rects(&region->region, region->boxes, (int)count))
		memory_check(NULL);
}

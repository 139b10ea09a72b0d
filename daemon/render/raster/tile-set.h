/* A set of the screen's tiles, a bit for each. */
#pragma once

#include <pixman.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* In tiles. `right` and `bottom` are just outside. */
struct tile_box {
	int left;
	int top;
	int right;
	int bottom;
};

struct tile_set {
	uint64_t *words;
	int words_per_row;
	struct tile_box bounds; /* holds every tile added since it was last cleared */
};

static inline int int_min(int a, int b)
{
	return a < b ? a : b;
}

static inline int int_max(int a, int b)
{
	return a > b ? a : b;
}

static inline bool tile_box_empty(struct tile_box box)
{
	return box.left >= box.right || box.top >= box.bottom;
}

static inline struct tile_box tile_box_common(struct tile_box a, struct tile_box b)
{
	return (struct tile_box){int_max(a.left, b.left), int_max(a.top, b.top),
				 int_min(a.right, b.right), int_min(a.bottom, b.bottom)};
}

/* A box's columns within one word of a row, which it must reach into. */
static inline uint64_t tile_box_bits(struct tile_box box, int word)
{
	return UINT64_MAX << int_max(box.left - word * 64, 0) &
	       UINT64_MAX >> int_max(word * 64 + 64 - box.right, 0);
}

void tile_set_init(struct tile_set *set, int columns, int rows);
void tile_set_finish(struct tile_set *set);
void tile_set_clear(struct tile_set *set);

static inline uint64_t *tile_set_row(const struct tile_set *set, int row)
{
	return set->words + (ptrdiff_t)row * set->words_per_row;
}

/* Up to 64 tiles of a row, from the lowest bit. */
static inline uint64_t tile_set_run(const struct tile_set *set, int row, int left, int right)
{
	const uint64_t *words = tile_set_row(set, row);
	uint64_t bits = words[left >> 6] >> (left & 63) | words[(right - 1) >> 6]
								  << 1 << (63 - (left & 63));

	return bits & UINT64_MAX >> (64 - (right - left));
}

/* For those who set bits by themselves. */
static inline void tile_set_widen(struct tile_set *set, struct tile_box box)
{
	set->bounds = (struct tile_box){
		int_min(set->bounds.left, box.left), int_min(set->bounds.top, box.top),
		int_max(set->bounds.right, box.right), int_max(set->bounds.bottom, box.bottom)};
}

size_t tile_set_count(const struct tile_set *set);

/* The box must lie on the screen. */
void tile_set_add(struct tile_set *set, struct tile_box box);

/* Adds the tiles of a box that are at or after an odd number of those of `from` in their row. */
void tile_set_add_between(struct tile_set *set, const struct tile_set *from,
			  struct tile_box within);

/* The first column from `column` on whose bit is `wanted`, or at least `end` if there is none. */
static inline int tile_set_find(const struct tile_set *set, int row, int column, int end,
				bool wanted)
{
	const uint64_t *words = tile_set_row(set, row);

	for (; column < end; column = (column | 63) + 1) {
		uint64_t word = wanted ? words[column >> 6] : ~words[column >> 6];
		if (word >> (column & 63))
			return column + __builtin_ctzll(word >> (column & 63));
	}
	return end;
}

/* Keeps a set's pixels as a region, with the memory that it takes to work them out. */
struct tile_region {
	pixman_region32_t region;     /* only to be read */
	pixman_region32_data_t *data; /* followed by the boxes */
	size_t size;
};

void tile_region_init(struct tile_region *region);
void tile_region_finish(struct tile_region *region);

/* `columns` and `rows` are in pixels, and cut off the last tiles. */
void tile_region_set(struct tile_region *region, const struct tile_set *set, int columns, int rows);

/*
 * k-means over a histogram of 6 bits a channel. A cell weighs the square root of its count, so that
 * a small icon is not starved of colours by a large floor.
 */
#include "client/ctl/palette.h"

#include <math.h>
#include <stdlib.h>

#define CELLS (1 << 18)
#define REFINEMENTS 4

struct cell {
	double color[3]; /* a sum while counting, then the mean */
	double weight;
	double error; /* the squared distance to its entry */
	uint8_t entry;
};

struct palette {
	struct cell cells[CELLS];
	struct cell *used[CELLS];
	size_t used_count;
	double entries[PALETTE_SIZE][3];
};

struct palette *palette_create(void)
{
	return calloc(1, sizeof(struct palette));
}

static size_t cell_of(const uint8_t *rgb)
{
	return (size_t)(rgb[0] >> 2) << 12 | (size_t)(rgb[1] >> 2) << 6 | rgb[2] >> 2;
}

void palette_count(struct palette *palette, const uint8_t *rgb, size_t pixels)
{
	struct cell *cell = &palette->cells[cell_of(rgb)];

	if (cell->weight == 0)
		palette->used[palette->used_count++] = cell;
	cell->weight += (double)pixels;
	for (int channel = 0; channel < 3; channel++)
		cell->color[channel] += (double)pixels * rgb[channel];
}

/* Gives the entry the cells that are nearer to it than to their own. Returns the worst served. */
static const struct cell *attract(struct palette *palette, int entry)
{
	const struct cell *worst = palette->used[0];

	for (size_t i = 0; i < palette->used_count; i++) {
		struct cell *cell = palette->used[i];
		double error = 0;
		for (int channel = 0; channel < 3; channel++) {
			double difference = cell->color[channel] - palette->entries[entry][channel];
			error += difference * difference;
		}
		if (entry == 1 || error < cell->error) {
			cell->error = error;
			cell->entry = (uint8_t)entry;
		}
		if (cell->error * cell->weight > worst->error * worst->weight)
			worst = cell;
	}
	return worst;
}

static void move_entries_to_means(struct palette *palette)
{
	struct cell sums[PALETTE_SIZE] = {0};

	for (size_t i = 0; i < palette->used_count; i++) {
		const struct cell *cell = palette->used[i];
		sums[cell->entry].weight += cell->weight;
		for (int channel = 0; channel < 3; channel++)
			sums[cell->entry].color[channel] += cell->weight * cell->color[channel];
	}
	for (int entry = 1; entry < PALETTE_SIZE; entry++)
		for (int channel = 0; channel < 3 && sums[entry].weight > 0; channel++)
			palette->entries[entry][channel] =
				sums[entry].color[channel] / sums[entry].weight;
}

void palette_choose(struct palette *palette, uint8_t colors[PALETTE_SIZE][3])
{
	for (size_t i = 0; i < palette->used_count; i++) {
		struct cell *cell = palette->used[i];
		for (int channel = 0; channel < 3; channel++)
			cell->color[channel] /= cell->weight;
		cell->weight = sqrt(cell->weight);
	}

	const struct cell *seed = palette->used[0];
	for (int entry = 1; entry < PALETTE_SIZE; entry++) {
		for (int channel = 0; channel < 3; channel++)
			palette->entries[entry][channel] = seed->color[channel];
		seed = attract(palette, entry);
	}
	for (int round = 0; round < REFINEMENTS; round++) {
		move_entries_to_means(palette);
		for (int entry = 1; entry < PALETTE_SIZE; entry++)
			attract(palette, entry);
	}

	for (int entry = 0; entry < PALETTE_SIZE; entry++)
		for (int channel = 0; channel < 3; channel++)
			colors[entry][channel] = (uint8_t)lround(palette->entries[entry][channel]);
}

uint8_t palette_index(const struct palette *palette, const uint8_t *rgb)
{
	return palette->cells[cell_of(rgb)].entry;
}

#include "daemon/output/underlay.h"

#include <stdlib.h>
#include <string.h>

#include "daemon/memory.h"

/* The overlay is absent where the two are equal. */
struct cell {
	uint32_t background;
	uint32_t written;
};

struct underlay {
	uint8_t *pixels;
	size_t stride;
	int width;
	int height;
	struct pixel_format format;
	uint32_t color_mask;
	struct cell *rows[]; /* each made when it is first drawn on */
};

static uint32_t channel_max(struct channel channel)
{
	return (UINT32_C(1) << channel.bits) - 1;
}

struct underlay *underlay_create(uint8_t *pixels, size_t stride, int width, int height,
				 const struct pixel_format *format)
{
	struct underlay *underlay = memory_new(sizeof *underlay + (size_t)height * sizeof(void *));

	underlay->pixels = pixels;
	underlay->stride = stride;
	underlay->width = width;
	underlay->height = height;
	underlay->format = *format;
	for (int i = 0; i < 3; i++)
		underlay->color_mask |= channel_max(format->channels[i])
					<< format->channels[i].shift;
	return underlay;
}

void underlay_destroy(struct underlay *underlay)
{
	static const uint32_t transparent;

	if (!underlay)
		return;
	for (int y = 0; y < underlay->height; y++) {
		if (underlay->rows[y])
			underlay_blend(underlay, 0, y, &transparent, 0, underlay->width);
		free(underlay->rows[y]);
	}
	free(underlay);
}

static uint32_t load(const uint8_t *at, unsigned bytes)
{
	uint32_t whole;
	uint16_t half;

	if (bytes == 4) {
		memcpy(&whole, at, sizeof whole);
		return whole;
	}
	if (bytes == 2) {
		memcpy(&half, at, sizeof half);
		return half;
	}
	return at[0] | (uint32_t)at[1] << 8 | (uint32_t)at[2] << 16;
}

static void store(uint8_t *at, unsigned bytes, uint32_t value)
{
	if (bytes == 4)
		memcpy(at, &value, 4);
	else if (bytes == 2)
		memcpy(at, &(uint16_t){(uint16_t)value}, 2);
	else
		memcpy(at,
		       (uint8_t[]){(uint8_t)value, (uint8_t)(value >> 8), (uint8_t)(value >> 16)},
		       3);
}

static uint32_t blend(const struct underlay *underlay, uint32_t source, uint32_t background)
{
	const struct channel *channels = underlay->format.channels;
	uint32_t clear = 255 - (source >> 24);
	uint32_t color = 0;

	for (int i = 0; i < 3; i++) {
		uint32_t max = channel_max(channels[i]);
		uint32_t over = source >> 8 * i & 255;
		uint32_t under = background >> channels[i].shift & max;
		uint32_t level = (over * max + under * clear + 127) / 255;

		color |= (level < max ? level : max) << channels[i].shift;
	}
	/*
	 * A repaint in the very colour that we wrote would go unnoticed, and black and white are
	 * what both sides draw most. So ours are one step of blue off.
	 */
	if (source >> 24 == 255 && (color == 0 || color == underlay->color_mask))
		color ^= UINT32_C(1) << channels[0].shift;
	return color | (background & ~underlay->color_mask);
}

bool underlay_blend(struct underlay *underlay, int x, int y, const uint32_t *source, ptrdiff_t step,
		    int count)
{
	unsigned bytes = underlay->format.bytes;
	uint8_t *at = underlay->pixels + (size_t)y * underlay->stride + (size_t)x * bytes;
	bool repainted = false;

	if (!underlay->rows[y])
		underlay->rows[y] = memory_new((size_t)underlay->width * sizeof(struct cell));
	for (ptrdiff_t i = 0; i < count; i++, at += bytes) {
		struct cell *cell = &underlay->rows[y][x + i];
		bool was_covered = cell->written != cell->background;
		uint32_t over = source[i * step];

		if (!over && !was_covered)
			continue;
		uint32_t found = load(at, bytes);
		if (found != cell->written) {
			repainted |= was_covered;
			cell->background = found;
		}
		cell->written = over ? blend(underlay, over, cell->background) : cell->background;
		if (cell->written != found)
			store(at, bytes, cell->written);
	}
	return repainted;
}

#include "daemon/output/save-under.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "daemon/memory.h"

/* The overlay is absent where the two are equal. */
struct cell {
	uint32_t background;
	uint32_t written;
};

struct save_under {
	int fd;
	off_t origin;
	uint8_t *line; /* room for one row */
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

struct save_under *save_under_create(int fd, off_t origin, size_t stride, int width, int height,
				     const struct pixel_format *format)
{
	struct save_under *save_under =
		memory_new(sizeof *save_under + (size_t)height * sizeof(void *));

	save_under->fd = fd;
	save_under->origin = origin;
	save_under->line = memory_new((size_t)width * format->bytes);
	save_under->stride = stride;
	save_under->width = width;
	save_under->height = height;
	save_under->format = *format;
	for (int i = 0; i < 3; i++)
		save_under->color_mask |= channel_max(format->channels[i])
					  << format->channels[i].shift;
	return save_under;
}

void save_under_destroy(struct save_under *save_under)
{
	static const uint32_t transparent;

	if (!save_under)
		return;
	for (int y = 0; y < save_under->height; y++) {
		if (save_under->rows[y])
			save_under_blend(save_under, 0, y, &transparent, 0, save_under->width);
		free(save_under->rows[y]);
	}
	close(save_under->fd);
	free(save_under->line);
	free(save_under);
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

static uint32_t blend(const struct save_under *save_under, uint32_t source, uint32_t background)
{
	const struct channel *channels = save_under->format.channels;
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
	if (source >> 24 == 255 && (color == 0 || color == save_under->color_mask))
		color ^= UINT32_C(1) << channels[0].shift;
	return color | (background & ~save_under->color_mask);
}

/*
 * DRM's fbdev finds no damage in a write that lies in one row and ends with it. So there the last
 * byte goes first, and the rest, which ends inside the same pixel, gets it all shown.
 */
static bool write_line(const struct save_under *save_under, size_t size, off_t offset)
{
	off_t end = offset + (off_t)size;

	if (end % (off_t)save_under->stride == 0 &&
	    pwrite(save_under->fd, save_under->line + --size, 1, end - 1) < 0)
		return false;
	return pwrite(save_under->fd, save_under->line, size, offset) >= 0;
}

/* Blends a run in which every pixel is, or was, the overlay's. A device that has gone is let be. */
static bool blend_run(struct save_under *save_under, int x, int y, const uint32_t *source,
		      ptrdiff_t step, int count)
{
	unsigned bytes = save_under->format.bytes;
	off_t offset = save_under->origin + (off_t)y * (off_t)save_under->stride + (off_t)x * bytes;
	size_t size = (size_t)count * bytes;
	uint8_t *at = save_under->line;
	bool repainted = false;
	bool changed = false;

	if (pread(save_under->fd, at, size, offset) != (ssize_t)size)
		return false;
	for (ptrdiff_t i = 0; i < count; i++, at += bytes) {
		struct cell *cell = &save_under->rows[y][x + i];
		uint32_t over = source[i * step];
		uint32_t found = load(at, bytes);

		if (found != cell->written) {
			repainted |= cell->written != cell->background;
			cell->background = found;
		}
		cell->written = over ? blend(save_under, over, cell->background) : cell->background;
		changed |= cell->written != found;
		store(at, bytes, cell->written);
	}
	if (changed && !write_line(save_under, size, offset))
		return false;
	return repainted;
}

bool save_under_blend(struct save_under *save_under, int x, int y, const uint32_t *source,
		      ptrdiff_t step, int count)
{
	const struct cell *row = save_under->rows[y];
	bool repainted = false;

	for (int first = 0, end = 0; first < count; first = ++end) {
		while (end < count && (source[end * step] ||
				       (row && row[x + end].written != row[x + end].background)))
			end++;
		if (end == first)
			continue;
		if (!row)
			row = save_under->rows[y] =
				memory_new((size_t)save_under->width * sizeof *row);
		repainted |= blend_run(save_under, x + first, y, source + first * step, step,
				       end - first);
	}
	return repainted;
}

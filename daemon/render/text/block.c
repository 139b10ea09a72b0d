/*
 * The outline is the ink's coverage, dilated by a disc. That is far quicker than stroking the
 * glyphs' paths, and works on emoji, which have none.
 */
#include "daemon/render/text/block.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "daemon/render/raster/pixels.h"

#define CHUNK 32

struct reach {
	int x;
	int y;
};

static struct reach outline_reach(const struct block_style *style)
{
	if (style->outline <= 0)
		return (struct reach){0, 0};
	return (struct reach){(int)greater(roundf(style->outline * style->scale.x), 1),
			      (int)greater(roundf(style->outline * style->scale.y), 1)};
}

struct block_paper block_measure(struct block *block, const struct block_style *style,
				 struct spot size, float overhang)
{
	struct reach reach = outline_reach(style);
	float margin = ceilf(overhang) + 1;
	struct block_paper paper = {
		.columns = (int)ceilf((size.x + 2 * margin) * style->scale.x),
		.rows = (int)ceilf((size.y + 2 * margin) * style->scale.y),
		.origin = {margin, margin},
	};

	paper.stride = paper.columns + 2 * reach.x;
	*block = (struct block){size, .columns = paper.stride, .rows = paper.rows + 2 * reach.y};
	return paper;
}

struct block_paper block_begin(struct block *block, const struct block_style *style,
			       struct spot size, float overhang)
{
	struct block_paper paper = block_measure(block, style, size, overhang);
	struct reach reach = outline_reach(style);

	block->pixels =
		pixels_create(block->columns, block->rows, 2); /* dilating takes the other */
	if (block->pixels)
		paper.pixels =
			pixman_image_get_data(block->pixels) + reach.y * paper.stride + reach.x;
	return paper;
}

/* Raises each byte of `out` to those of `in` that lie `shift` before and after it. */
static void spread(uint8_t *restrict out, const uint8_t *restrict in, size_t count, int shift)
{
	for (size_t chunk = 0; chunk < count; chunk += CHUNK, out += CHUNK, in += CHUNK) {
		for (int i = 0; i < CHUNK; i++) {
			uint8_t most =
				in[i - shift] > in[i + shift] ? in[i - shift] : in[i + shift];

			out[i] = out[i] > most ? out[i] : most;
		}
	}
}

/*
 * Each row of the disc is the ink, widened and moved up or down. The margins are clear, so the
 * picture can be treated as one long line.
 */
uint8_t *block_dilate(const struct block *block, const struct block_style *style)
{
	const uint32_t *pixels = pixman_image_get_data(block->pixels);
	struct reach reach = outline_reach(style);
	int stride = block->columns;
	size_t count = (size_t)stride * (size_t)block->rows;
	size_t guard = ((size_t)reach.y + 1) * (size_t)stride + CHUNK;
	uint8_t *memory = memory_new(2 * count + 3 * guard);
	uint8_t *wide = memory + guard;
	uint8_t *spare = wide + count + guard;
	uint8_t *out = memory_new(count + CHUNK);
	int width = 0;

	for (size_t i = 0; i < count; i++)
		wide[i] = (uint8_t)(pixels[i] >> 24);
	for (int y = reach.y; y >= 0; y--) {
		float rise = (float)y / ((float)reach.y + 0.45F);
		int wanted = (int)(((float)reach.x + 0.45F) * sqrtf(1 - rise * rise));

		while (width < wanted) {
			int step = wanted - width <= 2 * width ? wanted - width : 2 * width + 1;

			memcpy(spare, wide, count);
			spread(wide, spare, count, step);
			width += step;
		}
		spread(out, wide, count, y * stride);
	}
	free(memory);
	return out;
}

void block_end(struct block *block, const struct block_style *style)
{
	uint32_t *pixels = pixman_image_get_data(block->pixels);
	size_t count = (size_t)block->columns * (size_t)block->rows;
	uint32_t alpha = style->color & 0xff;
	uint32_t outline_pixel = pixel_from_color(style->outline_color);
	uint32_t shades[256];

	if (style->outline <= 0 && alpha == 0xff)
		return;
	for (uint32_t i = 0; i < 256; i++)
		shades[i] = pixel_scale(outline_pixel, i);

	/* The outline fills only what the ink leaves, so that it does not show through. */
	uint8_t *outer = block_dilate(block, style);
	for (size_t i = 0; i < count; i++)
		pixels[i] = (alpha == 0xff ? pixels[i] : pixel_scale(pixels[i], alpha)) +
			    shades[outer[i] - (pixels[i] >> 24)];
	free(outer);
}

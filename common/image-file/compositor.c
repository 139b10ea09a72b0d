#include "common/image-file/compositor.h"

#include <stdlib.h>
#include <string.h>

int compositor_init(struct compositor *compositor, struct decoding *decoding, uint32_t width,
		    uint32_t height)
{
	*compositor = (struct compositor){.decoding = decoding};
	decoding->whole = true;

	int error = decoding_plan(decoding, width, height);
	if (error)
		return error;
	compositor->canvas =
		(struct image_file){(int)width, (int)height, calloc(width, height * 4)};
	compositor->patch_rgba = calloc(width, height * 4);
	if (!compositor->canvas.rgba || !compositor->patch_rgba)
		return decoding_out_of_memory(decoding);
	return decoding_begin(decoding, (int)width, (int)height);
}

void compositor_finish(struct compositor *compositor)
{
	free(compositor->canvas.rgba);
	free(compositor->patch_rgba);
}

static uint8_t *row_under(const struct image_file *canvas, const struct patch *patch, ptrdiff_t y)
{
	return canvas->rgba + ((patch->top + y) * canvas->width + patch->left) * 4;
}

static void fill(uint8_t *pixels, ptrdiff_t count, const uint8_t color[4])
{
	for (ptrdiff_t i = 0; i < count; i++)
		memcpy(pixels + 4 * i, color, 4);
}

/* Both have straight alpha. */
static void blend(uint8_t *under, const uint8_t *over)
{
	int upper = over[3] * 255;
	int lower = under[3] * (255 - over[3]);

	for (int i = 0; i < 3; i++)
		under[i] = (uint8_t)((over[i] * upper + under[i] * lower + (upper + lower) / 2) /
				     (upper + lower));
	under[3] = (uint8_t)((upper + lower + 127) / 255);
}

/* The patch's pixels become those that it has covered, for DISPOSAL_RESTORE. */
static void exchange_row(uint8_t *under, uint8_t *over, const struct patch *patch)
{
	for (int x = 0; x < patch->width; x++, under += 4, over += 4) {
		uint8_t covered[4];

		memcpy(covered, under, 4);
		if (!patch->blend || over[3] == 255)
			memcpy(under, over, 4);
		else if (over[3] > 0)
			blend(under, over);
		memcpy(over, covered, 4);
	}
}

int compositor_put(struct compositor *compositor, const struct patch *patch)
{
	const struct image_file *canvas = &compositor->canvas;
	ptrdiff_t stride = (ptrdiff_t)patch->width * 4;

	if (compositor->decoding->frame.index == 0)
		fill(canvas->rgba, (ptrdiff_t)canvas->width * canvas->height, patch->background);
	for (int y = 0; y < patch->height; y++)
		exchange_row(row_under(canvas, patch, y), compositor->patch_rgba + y * stride,
			     patch);

	int result = decoding_put_frame(compositor->decoding, canvas->rgba, patch->delay_ms);
	for (int y = 0; y < patch->height; y++) {
		if (patch->disposal == DISPOSAL_CLEAR)
			fill(row_under(canvas, patch, y), patch->width, patch->background);
		if (patch->disposal == DISPOSAL_RESTORE)
			memcpy(row_under(canvas, patch, y), compositor->patch_rgba + y * stride,
			       (size_t)stride);
	}
	return result;
}

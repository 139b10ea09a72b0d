#include "daemon/render/raster/picture.h"

#include <stdlib.h>

#include "daemon/memory.h"
#include "daemon/render/raster/geometry.h"

#define PIXEL_ART_SIDE 32

pixman_image_t *picture_create(int width, int height)
{
	return memory_check(pixman_image_create_bits(PIXMAN_a8r8g8b8, width, height, NULL, 0));
}

pixman_image_t *picture_from_rgba(const uint8_t *rgba, int width, int height)
{
	pixman_image_t *picture = picture_create(width, height);
	uint32_t *pixels = pixman_image_get_data(picture);

	for (int i = 0; i < width * height; i++, rgba += 4)
		pixels[i] = pixel_from_color((uint32_t)rgba[0] << 24 | (uint32_t)rgba[1] << 16 |
					     (uint32_t)rgba[2] << 8 | rgba[3]);
	return picture;
}

static void choose_filter(pixman_image_t *source, pixman_fixed_t step_x, pixman_fixed_t step_y)
{
	bool pixel_art = pixman_image_get_width(source) <= PIXEL_ART_SIDE &&
			 pixman_image_get_height(source) <= PIXEL_ART_SIDE;
	pixman_kernel_t kernel_x =
		pixel_art || step_x >= pixman_fixed_1 ? PIXMAN_KERNEL_BOX : PIXMAN_KERNEL_LINEAR;
	pixman_kernel_t kernel_y =
		pixel_art || step_y >= pixman_fixed_1 ? PIXMAN_KERNEL_BOX : PIXMAN_KERNEL_LINEAR;
	int count = 0;
	pixman_fixed_t *filter = memory_check(pixman_filter_create_separable_convolution(
		&count, step_x, step_y, kernel_x, kernel_y, PIXMAN_KERNEL_BOX, PIXMAN_KERNEL_BOX, 6,
		6));

	pixman_image_set_filter(source, PIXMAN_FILTER_SEPARABLE_CONVOLUTION, filter, count);
	free(filter);
}

pixman_image_t *picture_scale(pixman_image_t *source, int width, int height)
{
	pixman_fixed_t step_x =
		pixman_double_to_fixed(pixman_image_get_width(source) / (double)width);
	pixman_fixed_t step_y =
		pixman_double_to_fixed(pixman_image_get_height(source) / (double)height);
	pixman_transform_t transform;

	if (width == pixman_image_get_width(source) && height == pixman_image_get_height(source))
		return pixman_image_ref(source);
	pixman_transform_init_scale(&transform, step_x, step_y);
	pixman_image_set_transform(source, &transform);
	pixman_image_set_repeat(source, PIXMAN_REPEAT_PAD);
	choose_filter(source, step_x, step_y);

	pixman_image_t *scaled = picture_create(width, height);
	pixman_image_composite32(PIXMAN_OP_SRC, source, NULL, scaled, 0, 0, 0, 0, 0, 0, width,
				 height);
	return scaled;
}

#include "client/window/backdrop.h"

#include <math.h>
#include <stdlib.h>

#include "common/image-file/image-file.h"

#define DEFAULT_WIDTH 1280
#define DEFAULT_HEIGHT 720
#define SQUARE 40

/* Both the goo's black and the digits' white stand out against these. */
static const uint32_t square_colors[] = {0xff3d4856, 0xff44505f};

struct backdrop {
	struct image_file file;
	pixman_image_t *original; /* NULL with no file */
	pixman_image_t *fitted;
};

/* From straight RGBA bytes to premultiplied ARGB words, in place. */
static uint32_t *premultiply(const struct image_file *file)
{
	uint32_t *words = (void *)file->rgba;

	for (size_t i = 0; i < (size_t)file->width * (size_t)file->height; i++) {
		const uint8_t *rgba = file->rgba + i * 4;
		uint32_t word = rgba[3];

		for (int channel = 0; channel < 3; channel++)
			word = word << 8 | (rgba[channel] * rgba[3] + 127U) / 255;
		words[i] = word;
	}
	return words;
}

int backdrop_create(const char *path, struct backdrop **created, struct problem *problem)
{
	struct backdrop *backdrop = calloc(1, sizeof(*backdrop));

	if (!backdrop)
		return problem_set(problem, -E2BIG, "out of memory");

	struct image_file *file = &backdrop->file;
	int error = path ? image_file_read(path, (struct image_target){0}, file, problem) : 0;
	if (error) {
		free(backdrop);
		return error;
	}
	if (path)
		backdrop->original =
			pixman_image_create_bits(PIXMAN_a8r8g8b8, file->width, file->height,
						 premultiply(file), file->width * 4);
	*created = backdrop;
	return 0;
}

void backdrop_destroy(struct backdrop *backdrop)
{
	if (!backdrop)
		return;
	if (backdrop->original)
		pixman_image_unref(backdrop->original);
	if (backdrop->fitted)
		pixman_image_unref(backdrop->fitted);
	free(backdrop->file.rgba);
	free(backdrop);
}

void backdrop_size(const struct backdrop *backdrop, int *width, int *height)
{
	*width = backdrop->original ? backdrop->file.width : DEFAULT_WIDTH;
	*height = backdrop->original ? backdrop->file.height : DEFAULT_HEIGHT;
}

static void draw_squares(pixman_image_t *image, int width, int height)
{
	uint32_t *pixel = pixman_image_get_data(image);

	for (int y = 0; y < height; y++)
		for (int x = 0; x < width; x++)
			*pixel++ = square_colors[(x / SQUARE + y / SQUARE) % 2];
}

/* A screenshot of an old game stays sharp at a whole multiple of its size. */
static void draw_picture(struct backdrop *backdrop, int width, int height)
{
	const struct image_file *file = &backdrop->file;
	double scale = fmin((double)width / file->width, (double)height / file->height);
	int fitted_width = (int)lround(file->width * scale);
	int fitted_height = (int)lround(file->height * scale);
	pixman_transform_t transform;

	pixman_transform_init_scale(&transform, pixman_double_to_fixed(1 / scale),
				    pixman_double_to_fixed(1 / scale));
	pixman_image_set_transform(backdrop->original, &transform);
	pixman_image_set_repeat(backdrop->original, PIXMAN_REPEAT_PAD);
	pixman_image_set_filter(backdrop->original,
				scale == floor(scale) ? PIXMAN_FILTER_NEAREST : PIXMAN_FILTER_GOOD,
				NULL, 0);
	pixman_image_composite32(PIXMAN_OP_OVER, backdrop->original, NULL, backdrop->fitted, 0, 0,
				 0, 0, (width - fitted_width) / 2, (height - fitted_height) / 2,
				 fitted_width, fitted_height);
}

pixman_image_t *backdrop_image(struct backdrop *backdrop, int width, int height)
{
	pixman_image_t *old = backdrop->fitted;

	if (old && pixman_image_get_width(old) == width && pixman_image_get_height(old) == height)
		return old;
	if (old)
		pixman_image_unref(old);
	backdrop->fitted = pixman_image_create_bits(PIXMAN_x8r8g8b8, width, height, NULL, 0);
	if (backdrop->fitted && backdrop->original)
		draw_picture(backdrop, width, height);
	else if (backdrop->fitted)
		draw_squares(backdrop->fitted, width, height);
	return backdrop->fitted;
}

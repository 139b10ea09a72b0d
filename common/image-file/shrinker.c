/*
 * Along each axis, a source pixel is as many units long as the result has pixels, and the other way
 * round. So every boundary is a whole number, and a source pixel falls in two new ones at most.
 */
#include "common/image-file/shrinker.h"

#include <stddef.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

bool shrinker_init(struct shrinker *shrinker, int width, int height, const struct image_file *out)
{
	size_t count = ((size_t)out->width + 1) * 4;
	float *line = calloc(2 * count, sizeof(float));

	*shrinker = (struct shrinker){width, height, 0, out, line, line ? line + count : NULL};
	return line != NULL;
}

void shrinker_finish(struct shrinker *shrinker)
{
	free(shrinker->line);
}

static void shrink_across(const struct shrinker *shrinker, const uint8_t *in)
{
	int length = shrinker->out->width;
	int room = shrinker->width;
	float *sum = memset(shrinker->line, 0, (size_t)length * sizeof(float[4]));

	for (int x = 0; x < shrinker->width; x++, in += 4) {
		float alpha = in[3];
		float pixel[4] = {(float)in[0] * alpha, (float)in[1] * alpha, (float)in[2] * alpha,
				  alpha};
		int part = MIN(length, room);

		for (int i = 0; i < 4; i++)
			sum[i] += pixel[i] * (float)part;
		room -= length;
		if (room > 0)
			continue;
		sum += 4;
		room += shrinker->width;
		for (int i = 0; i < 4; i++)
			sum[i] = pixel[i] * (float)(length - part);
	}
}

static void write_row(const struct shrinker *shrinker, uint8_t *out)
{
	float area = (float)shrinker->width * (float)shrinker->height;
	const float *sum = shrinker->sums;

	for (int x = 0; x < shrinker->out->width; x++, sum += 4, out += 4) {
		for (int i = 0; i < 3; i++)
			out[i] = (uint8_t)(sum[3] > 0 ? MIN(sum[i] / sum[3] + 0.5F, 255) : 0);
		out[3] = (uint8_t)MIN(sum[3] / area + 0.5F, 255);
	}
}

static void shrink_down(const struct shrinker *shrinker)
{
	const struct image_file *out = shrinker->out;
	int start = shrinker->y * out->height;
	int room = shrinker->height - start % shrinker->height;
	int part = MIN(out->height, room);
	int count = out->width * 4;

	for (int i = 0; i < count; i++)
		shrinker->sums[i] += shrinker->line[i] * (float)part;
	if (room > part)
		return;
	write_row(shrinker, out->rgba + (ptrdiff_t)(start / shrinker->height) * count);
	for (int i = 0; i < count; i++)
		shrinker->sums[i] = shrinker->line[i] * (float)(out->height - part);
}

bool shrinker_put(struct shrinker *shrinker, const uint8_t *row)
{
	const struct image_file *out = shrinker->out;
	size_t stride = (size_t)out->width * 4;

	if (out->width == shrinker->width && out->height == shrinker->height) {
		memcpy(out->rgba + (size_t)shrinker->y * stride, row, stride);
	} else {
		shrink_across(shrinker, row);
		shrink_down(shrinker);
	}
	shrinker->y = (shrinker->y + 1) % shrinker->height;
	return shrinker->y == 0;
}

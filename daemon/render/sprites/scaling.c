#include "daemon/render/sprites/scaling.h"

#include <math.h>
#include <stdlib.h>

#include "daemon/render/raster/pixels.h"

/* A source or a result up to this size is filtered in the best way; a larger, in a quicker. */
#define SMALL_SIDE 512

/* Copies what a scaling needs of the rows, and makes `part` refer to the copy. */
static pixman_image_t *copy_source(struct scaling *scaling, const uint8_t *rgba, int width)
{
	struct box part = scaling->part;
	struct box whole = {floorf(part.left), floorf(part.top), ceilf(part.right),
			    ceilf(part.bottom)};
	pixman_image_t *copy = pixels_create((int)box_size(whole).x, (int)box_size(whole).y, 1);

	if (!copy)
		return NULL;

	uint32_t *pixel = pixman_image_get_data(copy);
	for (int y = (int)whole.top; y < (int)whole.bottom; y++) {
		const uint8_t *in = rgba + 4 * (y * width + (int)whole.left);

		for (int x = (int)whole.left; x < (int)whole.right; x++, in += 4) {
			uint32_t opaque = 0xff000000 | (uint32_t)(in[0] << 16 | in[1] << 8 | in[2]);

			*pixel++ = in[3] == 0xff ? opaque : pixel_scale(opaque, in[3]);
		}
	}
	scaling->part = (struct box){part.left - whole.left, part.top - whole.top,
				     part.right - whole.left, part.bottom - whole.top};
	return copy;
}

/* Source pixels for each of the result's. */
static struct spot step_of(const struct scaling *scaling)
{
	struct spot size = box_size(scaling->part);

	return (struct spot){size.x / (float)scaling->columns, size.y / (float)scaling->rows};
}

bool scaling_is_identity(const struct scaling *scaling)
{
	struct box part = scaling->part;

	return part.left == floorf(part.left) && part.top == floorf(part.top) &&
	       box_size(part).x == (float)scaling->columns &&
	       box_size(part).y == (float)scaling->rows;
}

/* How far a filter reads beyond the pixels that it covers, in those of the source. */
static float reach_of(const struct scaling *scaling)
{
	return scaling_is_identity(scaling) ? 0 : 2;
}

struct box scaling_source_of(const struct scaling *scaling, struct box result)
{
	struct spot step = step_of(scaling);
	struct box part = scaling->part;
	float reach = reach_of(scaling);

	return (struct box){part.left + result.left * step.x - reach,
			    part.top + result.top * step.y - reach,
			    part.left + result.right * step.x + reach,
			    part.top + result.bottom * step.y + reach};
}

struct box scaling_result_of(const struct scaling *scaling, struct box source)
{
	struct spot step = step_of(scaling);
	struct box part = scaling->part;
	float reach = reach_of(scaling);

	return (struct box){floorf((source.left - reach - part.left) / step.x),
			    floorf((source.top - reach - part.top) / step.y),
			    ceilf((source.right + reach - part.left) / step.x),
			    ceilf((source.bottom + reach - part.top) / step.y)};
}

static pixman_fixed_t to_fixed(float step)
{
	return pixman_double_to_fixed(greater(step, 1.0F / pixman_fixed_1));
}

static pixman_kernel_t kernel_for(const struct scaling *scaling, float step)
{
	return scaling->sharp || step >= 1 ? PIXMAN_KERNEL_BOX : PIXMAN_KERNEL_LINEAR;
}

static void use_convolution(const struct scaling *scaling, pixman_image_t *source)
{
	struct spot step = step_of(scaling);
	int count = 0;
	pixman_fixed_t *filter = memory_check(pixman_filter_create_separable_convolution(
		&count, to_fixed(step.x), to_fixed(step.y), kernel_for(scaling, step.x),
		kernel_for(scaling, step.y), PIXMAN_KERNEL_BOX, PIXMAN_KERNEL_BOX, 6, 6));

	pixman_image_set_filter(source, PIXMAN_FILTER_SEPARABLE_CONVOLUTION, filter, count);
	free(filter);
}

static void use_transform(const struct scaling *scaling, pixman_image_t *source)
{
	struct spot step = step_of(scaling);
	pixman_transform_t transform;

	pixman_transform_init_scale(&transform, to_fixed(step.x), to_fixed(step.y));
	transform.matrix[0][2] = pixman_double_to_fixed(scaling->part.left);
	transform.matrix[1][2] = pixman_double_to_fixed(scaling->part.top);
	pixman_image_set_transform(source, &transform);
	pixman_image_set_repeat(source, PIXMAN_REPEAT_PAD);
}

void scaling_set_quick_filter(const struct scaling *scaling, pixman_image_t *source)
{
	struct spot step = step_of(scaling);

	use_transform(scaling, source);
	if (greater(step.x, step.y) > 2)
		use_convolution(scaling, source);
	else
		pixman_image_set_filter(
			source, scaling->sharp ? PIXMAN_FILTER_NEAREST : PIXMAN_FILTER_BILINEAR,
			NULL, 0);
}

/* Takes over `source`, which may be NULL. */
static pixman_image_t *resample(const struct scaling *scaling, pixman_image_t *source,
				bool bilinear)
{
	pixman_image_t *result = source ? pixels_create(scaling->columns, scaling->rows, 1) : NULL;

	if (!result) {
		if (source)
			pixman_image_unref(source);
		return NULL;
	}
	use_transform(scaling, source);
	if (bilinear)
		pixman_image_set_filter(source, PIXMAN_FILTER_BILINEAR, NULL, 0);
	else
		use_convolution(scaling, source);
	pixman_image_composite32(PIXMAN_OP_SRC, source, NULL, result, 0, 0, 0, 0, 0, 0,
				 scaling->columns, scaling->rows);
	pixman_image_unref(source);
	return result;
}

static int halved(float side, float step)
{
	return (int)ceilf(step > 4 ? side / 2 : side);
}

pixman_image_t *scaling_apply(struct scaling scaling, const uint8_t *rgba, int width)
{
	pixman_image_t *source = copy_source(&scaling, rgba, width);
	struct spot size = box_size(scaling.part);
	struct spot step = step_of(&scaling);
	bool large_source = greater(size.x, size.y) > SMALL_SIDE;
	bool large_result = scaling.columns > SMALL_SIDE || scaling.rows > SMALL_SIDE;

	/* pixman's weights are too coarse to average hundreds of pixels at once. */
	while (large_source && greater(step.x, step.y) > 4) {
		struct scaling half = {scaling.part, halved(size.x, step.x), halved(size.y, step.y),
				       0};

		source = resample(&half, source, true);
		size = (struct spot){(float)half.columns, (float)half.rows};
		scaling.part = (struct box){0, 0, size.x, size.y};
		step = step_of(&scaling);
	}
	return resample(&scaling, source,
			large_result && !scaling.sharp && greater(step.x, step.y) <= 1);
}

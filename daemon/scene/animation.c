#include "daemon/scene/animation.h"

#include <lz4.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "daemon/memory.h"

#define SIDE ANIMATION_BLOCK_SIDE
#define BLOCK_BYTES (SIDE * SIDE * 4)

struct packed_block {
	int length;
	char bytes[];
};

struct animation *animation_create(struct dimensions size, int count, int plays)
{
	struct animation *animation =
		memory_new(sizeof(*animation) + (size_t)count * sizeof(*animation->frames));

	animation->size = size;
	animation->columns = howmany(size.width, SIDE);
	animation->rows = howmany(size.height, SIDE);
	animation->count = count;
	animation->plays = plays;
	animation->holders = 1;
	return animation;
}

struct animation *animation_hold(struct animation *animation)
{
	if (animation)
		animation->holders++;
	return animation;
}

void animation_release(struct animation *animation)
{
	if (!animation || --animation->holders > 0)
		return;
	memory_refund(animation->charged_bytes);
	free(animation->data);
	free(animation);
}

static struct animation_frame frame_before(const struct animation *animation, int frame)
{
	return frame > 0 ? animation->frames[frame - 1] : (struct animation_frame){0};
}

size_t animation_bytes(const struct animation *animation)
{
	return animation ? frame_before(animation, animation->added).end +
				   (size_t)animation->count * sizeof(*animation->frames)
			 : 0;
}

const uint32_t *animation_blocks(const struct animation *animation, int frame)
{
	return (const void *)(animation->data + frame_before(animation, frame).end);
}

void animation_unpack(const struct animation *animation, uint32_t block, uint32_t *pixels)
{
	const struct packed_block *packed = (const void *)(animation->data + block);

	LZ4_decompress_safe(packed->bytes, (char *)pixels, packed->length, BLOCK_BYTES);
}

static uint32_t premultiply(const uint8_t *in)
{
	uint32_t alpha = in[3];

	if (alpha == 0xff)
		return 0xff000000 | (uint32_t)(in[0] << 16 | in[1] << 8 | in[2]);
	return alpha << 24 | (in[0] * alpha + 127) / 255 << 16 | (in[1] * alpha + 127) / 255 << 8 |
	       (in[2] * alpha + 127) / 255;
}

static void cut_block(const struct animation *animation, const uint8_t *rgba, int index,
		      uint32_t *pixels)
{
	struct dimensions size = animation->size;
	int left = index % animation->columns * SIDE;
	int top = index / animation->columns * SIDE;
	int width = MIN(SIDE, size.width - left);

	memset(pixels, 0, BLOCK_BYTES);
	for (int y = top; y < MIN(top + SIDE, size.height); y++, pixels += SIDE)
		for (int x = 0; x < width; x++)
			pixels[x] = premultiply(rgba + 4 * (y * size.width + left + x));
}

static bool has_pixels(const struct animation *animation, uint32_t block, const uint32_t *pixels)
{
	uint32_t own[SIDE * SIDE];

	animation_unpack(animation, block, own);
	return memcmp(own, pixels, BLOCK_BYTES) == 0;
}

/* Stores a block at the end of the data, which it moves on, and returns where it is. */
static uint32_t pack(struct animation *animation, const uint32_t *pixels, size_t *end)
{
	size_t at = *end;
	size_t most = sizeof(struct packed_block) + LZ4_COMPRESSBOUND(BLOCK_BYTES);

	animation->data = memory_reserve(animation->data, &animation->capacity, at + most, 1);

	struct packed_block *packed = (void *)(animation->data + at);
	packed->length = LZ4_compress_default((const char *)pixels, packed->bytes, BLOCK_BYTES,
					      LZ4_COMPRESSBOUND(BLOCK_BYTES));
	*end += roundup(sizeof(*packed) + (size_t)packed->length, sizeof(uint32_t));
	return (uint32_t)at;
}

void animation_add(struct animation *animation, const uint8_t *rgba, int64_t delay_ns)
{
	int frame = animation->added++;
	int blocks = animation->columns * animation->rows;
	struct animation_frame before = frame_before(animation, frame);
	size_t end = before.end + (size_t)blocks * sizeof(uint32_t);

	animation->data = memory_reserve(animation->data, &animation->capacity, end, 1);
	for (int i = 0; i < blocks; i++) {
		uint32_t pixels[SIDE * SIDE];
		uint32_t block = frame > 0 ? animation_blocks(animation, frame - 1)[i] : 0;

		cut_block(animation, rgba, i, pixels);
		if (!block || !has_pixels(animation, block, pixels))
			block = pack(animation, pixels, &end);
		((uint32_t *)animation_blocks(animation, frame))[i] = block;
	}
	animation->frames[frame] = (struct animation_frame){before.end_ns + delay_ns, end};
	memory_recharge(&animation->charged_bytes, animation_bytes(animation));
}

int animation_frame_at(const struct animation *animation, int64_t elapsed_ns)
{
	int low = 0;

	for (int high = animation->count - 1; low < high;) {
		int middle = (low + high) / 2;

		if (animation_end_ns(animation, middle) <= elapsed_ns)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

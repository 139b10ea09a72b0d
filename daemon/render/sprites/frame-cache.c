#include "daemon/render/sprites/frame-cache.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "daemon/render/raster/kernels.h"
#include "daemon/render/raster/pixels.h"

#define SIDE ANIMATION_BLOCK_SIDE

struct frame_cache {
	const struct animation *animation;
	struct scaling scaling;
	pixman_image_t *source;
	pixman_image_t *tile; /* NULL if it is not scaled */
	uint32_t blocks[];    /* that `source` has now */
};

static size_t bytes_of(const struct animation *animation)
{
	return (size_t)animation->size.width * (size_t)animation->size.height * 4;
}

struct frame_cache *frame_cache_create(const struct animation *animation,
				       const struct scaling *scaling)
{
	pixman_image_t *source = pixels_create(animation->size.width, animation->size.height, 1);
	size_t count = (size_t)animation->columns * (size_t)animation->rows;

	if (!source)
		return NULL;
	memory_charge(bytes_of(animation));

	struct frame_cache *cache = memory_new(sizeof(*cache) + count * sizeof(*cache->blocks));
	cache->animation = animation;
	cache->scaling = *scaling;
	cache->source = source;
	if (!scaling_is_identity(scaling)) {
		cache->tile = memory_check(pixels_create(TILE_WIDTH, TILE_HEIGHT, 1));
		scaling_set_quick_filter(scaling, source);
	}
	return cache;
}

void frame_cache_destroy(struct frame_cache *cache)
{
	if (!cache)
		return;
	memory_refund(bytes_of(cache->animation));
	pixman_image_unref(cache->source);
	if (cache->tile)
		pixman_image_unref(cache->tile);
	free(cache);
}

static void unpack_block(struct frame_cache *cache, uint32_t block, int left, int top)
{
	struct dimensions size = cache->animation->size;
	uint32_t *out = pixman_image_get_data(cache->source) + top * size.width + left;
	uint32_t pixels[SIDE][SIDE];

	animation_unpack(cache->animation, block, pixels[0]);
	for (int y = 0; y < int_min(SIDE, size.height - top); y++, out += size.width)
		memcpy(out, pixels[y], (size_t)int_min(SIDE, size.width - left) * sizeof(*out));
}

static void unpack(struct frame_cache *cache, int frame, struct box box)
{
	const struct animation *animation = cache->animation;
	const uint32_t *blocks = animation_blocks(animation, frame);
	int right = int_min(((int)ceilf(box.right) + SIDE - 1) / SIDE, animation->columns);
	int bottom = int_min(((int)ceilf(box.bottom) + SIDE - 1) / SIDE, animation->rows);

	for (int row = int_max((int)box.top / SIDE, 0); row < bottom; row++) {
		for (int column = int_max((int)box.left / SIDE, 0); column < right; column++) {
			int index = row * animation->columns + column;

			if (cache->blocks[index] != blocks[index])
				unpack_block(cache, blocks[index], column * SIDE, row * SIDE);
			cache->blocks[index] = blocks[index];
		}
	}
}

const uint32_t *frame_cache_read(struct frame_cache *cache, int frame, struct tile_box area,
				 ptrdiff_t *stride)
{
	struct box needed = scaling_source_of(&cache->scaling,
					      (struct box){(float)area.left, (float)area.top,
							   (float)area.right, (float)area.bottom});

	unpack(cache, frame, needed);
	*stride = cache->tile ? TILE_WIDTH : cache->animation->size.width;
	if (!cache->tile)
		return pixman_image_get_data(cache->source) + (int)needed.top * *stride +
		       (int)needed.left;
	pixman_image_composite32(PIXMAN_OP_SRC, cache->source, NULL, cache->tile, area.left,
				 area.top, 0, 0, 0, 0, area.right - area.left,
				 area.bottom - area.top);
	return pixman_image_get_data(cache->tile);
}

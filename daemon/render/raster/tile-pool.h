/* Blocks of pixels for tiles, numbered from 1. Those in use since the last trim are resident. */
#pragma once

#include "daemon/render/raster/kernels.h"

struct tile_pool {
	uint32_t *pixels;
	size_t bytes;
	uint32_t made;
	uint32_t in_use;
	uint32_t free; /* the first of a list, linked through each block's first pixel; or 0 */
};

void tile_pool_init(struct tile_pool *pool, size_t limit);
void tile_pool_finish(struct tile_pool *pool);

/*
 * If most blocks are free, gives their memory back to the system. That moves the others, all of
 * which these states must hold.
 */
void tile_pool_trim(struct tile_pool *pool, struct tile_state *states, size_t count);

static inline uint32_t *tile_pool_pixels(const struct tile_pool *pool, uint32_t block)
{
	return pool->pixels + (size_t)(block - 1) * TILE_AREA;
}

static inline uint32_t tile_pool_take(struct tile_pool *pool)
{
	uint32_t block = pool->free;

	pool->in_use++;
	if (!block)
		return ++pool->made;
	pool->free = *tile_pool_pixels(pool, block);
	return block;
}

static inline void tile_pool_give(struct tile_pool *pool, uint32_t block)
{
	pool->in_use--;
	*tile_pool_pixels(pool, block) = pool->free;
	pool->free = block;
}

#include "daemon/render/raster/tile-pool.h"

#include <string.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <unistd.h>

#include "daemon/memory.h"

#define BLOCK_BYTES sizeof(uint32_t[TILE_AREA])

/* Fewer free blocks than this are not worth moving others for. */
#define SPARE_BLOCKS ((2U << 20) / BLOCK_BYTES)

void tile_pool_init(struct tile_pool *pool, size_t limit)
{
	size_t bytes = limit * BLOCK_BYTES;
	void *pixels =
		mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	*pool = (struct tile_pool){memory_check(pixels == MAP_FAILED ? NULL : pixels),
				   .bytes = bytes};

	/* A huge page would make two megabytes resident for the sake of one tile. */
	madvise(pixels, bytes, MADV_NOHUGEPAGE);
}

void tile_pool_finish(struct tile_pool *pool)
{
	munmap(pool->pixels, pool->bytes);
}

/* For each block that is numbered above `in_use`, one that is not is free. */
static uint32_t move_down(struct tile_pool *pool, uint32_t block)
{
	uint32_t lower;

	do {
		lower = pool->free;
		pool->free = *tile_pool_pixels(pool, lower);
	} while (lower > pool->in_use);
	memcpy(tile_pool_pixels(pool, lower), tile_pool_pixels(pool, block), BLOCK_BYTES);
	return lower;
}

void tile_pool_trim(struct tile_pool *pool, struct tile_state *states, size_t count)
{
	if (pool->made <= (pool->in_use ? 4 * pool->in_use + SPARE_BLOCKS : 0))
		return;
	for (size_t i = 0; pool->in_use && i < count; i++)
		if (states[i].block > pool->in_use)
			states[i].block = move_down(pool, states[i].block);

	size_t kept = roundup(pool->in_use * BLOCK_BYTES, (size_t)sysconf(_SC_PAGESIZE));
	madvise((char *)pool->pixels + kept, pool->made * BLOCK_BYTES - kept, MADV_DONTNEED);
	pool->made = pool->in_use;
	pool->free = 0;
}

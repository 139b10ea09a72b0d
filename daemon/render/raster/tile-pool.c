#include "daemon/render/raster/tile-pool.h"

#include <sys/mman.h>

#include "daemon/memory.h"

void tile_pool_init(struct tile_pool *pool, size_t limit)
{
	size_t bytes = limit * sizeof(uint32_t[TILE_AREA]);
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

void tile_pool_trim(struct tile_pool *pool)
{
	if (pool->in_use > 0 || pool->made == 0)
		return;
	madvise(pool->pixels, pool->made * sizeof(uint32_t[TILE_AREA]), MADV_DONTNEED);
	pool->made = pool->free = 0;
}

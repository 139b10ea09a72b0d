#include "daemon/render/raster/kernels.h"

const struct mask mask_full = {{[0 ... TILE_AREA - 1] = 1}};

const struct kernels *kernels_available(size_t index)
{
	const struct kernels *sets[2];
	size_t count = 0;

#ifdef __x86_64__
	if (__builtin_cpu_supports("avx2"))
		sets[count++] = &kernels_avx2;
#endif
	sets[count++] = &kernels_128_bit;
	return index < count ? sets[index] : NULL;
}

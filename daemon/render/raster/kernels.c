#include "daemon/render/raster/kernels.h"

#include <sys/auxv.h>

const struct mask mask_full = {{[0 ... TILE_AREA - 1] = 1}};
const struct weights weights_full = {{[0 ... TILE_AREA - 1] = 256}};

const struct kernels *kernels_available(size_t index)
{
	const struct kernels *sets[2];
	size_t count = 0;

#ifdef __x86_64__
	if (__builtin_cpu_supports("avx2"))
		sets[count++] = &kernels_avx2;
#endif
#ifdef __arm__
	if (getauxval(AT_HWCAP) & HWCAP_ARM_NEON)
		sets[count++] = &kernels_128_bit;
	sets[count++] = &kernels_generic;
#else
	sets[count++] = &kernels_128_bit;
#endif
	return index < count ? sets[index] : NULL;
}

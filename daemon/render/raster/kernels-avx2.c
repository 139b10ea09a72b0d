/* The vector kernels, eight pixels at a time. kernels.c checks the processor first. */
#include "daemon/render/raster/kernels.h"

#ifdef __x86_64__
#include <immintrin.h>

#define LANES 8
#define KERNELS kernels_avx2
#define KERNELS_NAME "avx2"
#define KERNEL_TARGET __attribute__((target("avx2")))
#define vector_min _mm256_min_ps
#define vector_max _mm256_max_ps
#define vector_sqrt _mm256_sqrt_ps
#define pixels_min(a, b) ((pixels)_mm256_min_epu32((__m256i)(a), (__m256i)(b)))

#include "daemon/render/raster/kernels-vector.h"
#endif

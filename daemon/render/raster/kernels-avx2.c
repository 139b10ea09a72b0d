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
#define shorts_min(a, b) ((shorts)_mm256_min_epi16((__m256i)(a), (__m256i)(b)))
#define shorts_max(a, b) ((shorts)_mm256_max_epi16((__m256i)(a), (__m256i)(b)))

/* Floats compare as their bits do unless both are negative, and more units can compare integers. */
#define positive_min(a, b) ((floats)_mm256_min_epi32((__m256i)(a), (__m256i)(b)))
#define positive_max(a, b) ((floats)_mm256_max_epi32((__m256i)(a), (__m256i)(b)))

#define any_bit(a) (!_mm256_testz_si256((__m256i)(a), (__m256i)(a)))
#define SPREAD_HALF(a, bytes)                                                                      \
	((channels)_mm256_shuffle_epi8(                                                            \
		(__m256i)(a),                                                                      \
		(__m256i)((pixels){0, 4, 8, 12, 0, 4, 8, 12} * 0x01010101 + (bytes))))
#define spread_low(a) SPREAD_HALF(a, 0x01000100)
#define for_both_channels spread_low
#define spread_high(a) SPREAD_HALF(a, 0x03020302)
#define join_halves(a, b) ((shorts)_mm256_blend_epi16((__m256i)(a), (__m256i)((b) << 16), 0xaa))
#define channels_weighted(a, weight)                                                               \
	((channels)_mm256_mulhrs_epi16((__m256i)((a) << 7), (__m256i)(weight)))

#include "daemon/render/raster/kernels-vector.h"
#endif

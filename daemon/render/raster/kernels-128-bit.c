/*
 * The vector kernels, four pixels at a time: what every processor of its family has, except for
 * 32-bit Arm, where kernels.c checks the processor first.
 */
#if defined(__arm__) && defined(__ARM_PCS_VFP) && !defined(__clang__)
#if __ARM_ARCH < 7 /* as Raspberry Pi OS's compiler assumes */
#pragma GCC target("arch=armv7-a+simd")
#endif
#pragma GCC target("fpu=neon")
/* This NEON takes tiny floats for zero, so GCC uses it only when told that "unsafe" will do. */
#pragma GCC optimize("unsafe-math-optimizations", "no-associative-math", "no-reciprocal-math")
#pragma GCC optimize("no-math-errno", "fp-contract=off")
#define ARM_32_NEON
#endif

#define LANES 4
#define KERNELS kernels_128_bit
#define KERNEL_TARGET

#if defined(__SSE2__)
#include <emmintrin.h>
#define KERNELS_NAME "sse2"
#define vector_min _mm_min_ps
#define vector_max _mm_max_ps
#define vector_sqrt _mm_sqrt_ps
#define shorts_min(a, b) ((shorts)_mm_min_epi16((__m128i)(a), (__m128i)(b)))
#define shorts_max(a, b) ((shorts)_mm_max_epi16((__m128i)(a), (__m128i)(b)))
#elif defined(__aarch64__)
#include <arm_neon.h>
#define KERNELS_NAME "neon"
#define vector_min vminq_f32
#define vector_max vmaxq_f32
#define vector_sqrt vsqrtq_f32
#define pixels_min vminq_u32
#define shorts_min vminq_s16
#define shorts_max vmaxq_s16
#elif defined(ARM_32_NEON)
#include <arm_neon.h>
#define KERNELS_NAME "neon"
#define vector_min vminq_f32
#define vector_max vmaxq_f32
#define pixels_min vminq_u32
#define shorts_min vminq_s16
#define shorts_max vmaxq_s16

/* This NEON can only estimate a root, and every processor must draw the same pixels. */
static inline float32x4_t vector_sqrt(float32x4_t x)
{
	return (float32x4_t){__builtin_sqrtf(x[0]), __builtin_sqrtf(x[1]), __builtin_sqrtf(x[2]),
			     __builtin_sqrtf(x[3])};
}
#else
#define KERNELS_NAME "generic"
#endif

#include "daemon/render/raster/kernels-vector.h"

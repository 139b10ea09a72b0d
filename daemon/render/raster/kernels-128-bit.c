/* The vector kernels, four pixels at a time: what every processor of its family has. */
#define LANES 4
#define KERNELS kernels_128_bit
#define KERNEL_TARGET

#if defined(__SSE2__)
#include <emmintrin.h>
#define KERNELS_NAME "sse2"
#define vector_min _mm_min_ps
#define vector_max _mm_max_ps
#define vector_sqrt _mm_sqrt_ps
#elif defined(__aarch64__)
#include <arm_neon.h>
#define KERNELS_NAME "neon"
#define vector_min vminq_f32
#define vector_max vmaxq_f32
#define vector_sqrt vsqrtq_f32
#define pixels_min vminq_u32
#else
#define KERNELS_NAME "generic"
#endif

#include "daemon/render/raster/kernels-vector.h"

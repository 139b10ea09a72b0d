/* Four floats at a time, in the vector extensions of GCC and Clang: SSE2 or NEON. */
#pragma once

#include <stdint.h>

#define LANE_COUNT 4

typedef float float_lanes __attribute__((vector_size(LANE_COUNT * sizeof(float))));
typedef int32_t truth_lanes __attribute__((vector_size(LANE_COUNT * sizeof(int32_t))));

static inline float_lanes lanes_magnitude(float_lanes values)
{
	return (float_lanes)((truth_lanes)values & INT32_MAX);
}

static inline float_lanes lanes_at_least_zero(float_lanes values)
{
	return (float_lanes)((truth_lanes)values & (values > 0));
}

/* A bit for each lane, the first lane lowest. */
static inline unsigned lanes_bits(truth_lanes truths)
{
#ifdef __SSE2__
	return (unsigned)__builtin_ia32_movmskps((float_lanes)truths);
#else
	truth_lanes bits = truths & (truth_lanes){1, 2, 4, 8};
	return (unsigned)(bits[0] | bits[1] | bits[2] | bits[3]);
#endif
}

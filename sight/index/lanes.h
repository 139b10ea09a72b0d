/*
 * Several floats at a time, in the vector extensions of GCC and Clang. There are four, for SSE2 or
 * NEON, unless SIGHT_AVX2 is defined first. Functions that use them are declared LANES_FUNCTION.
 */
#pragma once

#include <stdint.h>
#include <string.h>

#ifdef SIGHT_AVX2
#define LANE_COUNT 8
#define LANES_FUNCTION __attribute__((target("avx2")))
#else
#define LANE_COUNT 4
#define LANES_FUNCTION
#endif

typedef float float_lanes __attribute__((vector_size(LANE_COUNT * sizeof(float))));
typedef int32_t truth_lanes __attribute__((vector_size(LANE_COUNT * sizeof(int32_t))));

static inline LANES_FUNCTION float_lanes lanes_load(const float *values)
{
	float_lanes lanes;

	memcpy(&lanes, values, sizeof(lanes));
	return lanes;
}

static inline LANES_FUNCTION void lanes_store(float *values, float_lanes lanes)
{
	memcpy(values, &lanes, sizeof(lanes));
}

static inline LANES_FUNCTION float_lanes lanes_magnitude(float_lanes values)
{
	return (float_lanes)((truth_lanes)values & INT32_MAX);
}

static inline LANES_FUNCTION float_lanes lanes_at_least_zero(float_lanes values)
{
	return (float_lanes)((truth_lanes)values & (values > 0));
}

/* A bit for each lane, the first lane lowest. */
static inline LANES_FUNCTION unsigned lanes_bits(truth_lanes truths)
{
#if defined(SIGHT_AVX2)
	return (unsigned)__builtin_ia32_movmskps256((float_lanes)truths);
#elif defined(__SSE2__)
	return (unsigned)__builtin_ia32_movmskps((float_lanes)truths);
#else
	truth_lanes bits = truths & (truth_lanes){1, 2, 4, 8};
	return (unsigned)(bits[0] | bits[1] | bits[2] | bits[3]);
#endif
}

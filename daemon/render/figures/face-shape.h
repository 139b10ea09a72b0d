/* All that says how a face looks: what face.c paints, and sweep.c measures. */
#pragma once

#include "daemon/render/raster/kernels.h"

enum sweep_path {
	SWEEP_NONE,
	SWEEP_RADIAL,
	SWEEP_ACROSS, /* from the left, or if reversed from the right */
	SWEEP_UPWARD,
};

/* It has no padding, since figures are compared as bytes. */
struct face {
	struct spot center;
	struct contour contour;
	uint32_t background_pixel;

	uint32_t path; /* enum sweep_path */
	uint16_t reversed;
	uint16_t drains; /* the sweep is what the hand has yet to pass */
	float start;     /* in turns, clockwise from the top */
	uint32_t sweep_pixel;
	uint32_t sweep_end_pixel; /* that it shades into, if it is not 0; both are then opaque */
	uint32_t hand_pixel;
	float hand_width;

	/* The picture's own shape masks the sweep. */
	uint64_t picture_hidden;
	struct sprite *picture;
	uintptr_t picture_serial;

	double progress; /* last, so that a change of nothing else is easy to see */
};

static inline struct spot contour_half_size(const struct contour *contour)
{
	return (struct spot){contour->half_width / contour->shrink.x,
			     contour->half_height / contour->shrink.y};
}

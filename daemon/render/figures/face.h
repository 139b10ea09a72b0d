/* The figure that timers are made of: a shape, with a picture, a sweep and a hand inside it. */
#pragma once

#include "daemon/render/figures/figures.h"
#include "daemon/render/sprites.h"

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
	uint32_t hand_pixel;
	float hand_width;

	/* The picture's own shape masks the sweep. */
	uint32_t picture_hidden;
	struct sprite *picture;
	uintptr_t picture_serial;

	double progress; /* last, so that a change of nothing else is easy to see */
};

static inline struct spot contour_half_size(const struct contour *contour)
{
	return (struct spot){contour->half_width / contour->shrink.x,
			     contour->half_height / contour->shrink.y};
}

struct contour contour_box(float width, float height, float radius);
struct contour contour_ellipse(float width, float height);

/* The same shape, this much smaller on every side; a hollow one keeps the middle of its wall. */
struct contour contour_inset(struct contour contour, float inset);

/* Only the outermost part of a shape. */
struct contour contour_wall(struct contour contour, float thickness);

void face_add(struct figures *figures, const struct face *face);

/* A shape in one colour. */
void face_add_flat(struct figures *figures, struct spot center, struct contour contour,
		   uint32_t pixel);

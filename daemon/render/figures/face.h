/* The figure that timers are made of: a shape, with a picture, a sweep and a hand inside it. */
#pragma once

#include "daemon/render/figures/face-shape.h"
#include "daemon/render/figures/figures.h"
#include "daemon/render/sprites/sprite.h"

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

/* What polygon.c, which makes and marks a polygon, shares with polygon-paint.c. */
#pragma once

#include "daemon/render/figures/polygon.h"

struct polygon {
	struct polygon_look look;
	struct box clip;
	uint32_t count;
	struct box bounds;
	struct spot points[]; /* all within `clip`; the last is the first again */
};

/* How far from an edge it may change a pixel's centre, or a little for rounding. */
static inline float polygon_reach(const struct polygon *polygon)
{
	return polygon->look.light.lit_pixel ? polygon->look.light.rim + 0.5F : 0.02F;
}

void polygon_paint(struct canvas *canvas, const void *figure);

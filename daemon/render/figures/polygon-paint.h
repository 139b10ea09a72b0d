/* Painting a polygon, which polygon.c makes and marks. */
#pragma once

#include "daemon/render/raster/canvas.h"

/* With no `lit_pixel` it is flat. Light is only ever inside the polygon. */
struct polygon_look {
	struct light light;
	struct spot glow_center;
	struct spot glow_radius;
};

struct polygon {
	struct polygon_look look;
	struct box clip;
	uint32_t count;
	struct box bounds;
	struct spot points[]; /* all within `clip`; the last is the first again */
};

/* How far from an edge a pixel may begin and still be changed by it, with a little for rounding. */
static inline float polygon_reach(const struct polygon *polygon, const struct canvas *canvas)
{
	float lit = polygon->look.light.rim + 0.5F - lesser(canvas->pitch.x, canvas->pitch.y) / 2;

	return 0.02F + (polygon->look.light.lit_pixel ? greater(lit, 0) : 0);
}

void polygon_paint(struct canvas *canvas, const void *figure);

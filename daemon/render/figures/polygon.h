/* The figure of a cone: a polygon, each pixel covered by its exact area. */
#pragma once

#include "daemon/render/figures/figures.h"

/* With no `lit_pixel` it is flat. Light is only ever inside the polygon. */
struct polygon_look {
	uint32_t pixel;
	uint32_t lit_pixel;  /* of the rim and, in part, of the glow */
	uint32_t edge_pixel; /* of the rim's outer part, which shows it on a bright picture */
	float rim;
	float glow; /* the share of light at the glow's centre */
	struct spot glow_center;
	struct spot glow_radius;
};

/* Points are on the screen, or anywhere off it. The outline may touch itself, but not cross. */
struct polygon_pen {
	struct figures *figures;
	double width;
	double height;
	double x;
	double y;
};

struct polygon_pen polygon_begin(struct figures *figures, const struct screen *screen,
				 const struct polygon_look *look, double x, double y);

/* The last line must lead back to the start. */
void polygon_line_to(struct polygon_pen *pen, double x, double y);

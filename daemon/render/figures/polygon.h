/* The figure of a cone: a polygon in one colour, each pixel covered by its exact area. */
#pragma once

#include "daemon/render/figures/figures.h"

/* Points are on the screen, or anywhere off it. The outline may touch itself, but not cross. */
struct polygon_pen {
	struct figures *figures;
	double width;
	double height;
	double x;
	double y;
};

struct polygon_pen polygon_begin(struct figures *figures, const struct screen *screen,
				 uint32_t pixel, double x, double y);

/* The last line must lead back to the start. */
void polygon_line_to(struct polygon_pen *pen, double x, double y);

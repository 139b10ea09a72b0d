/* The figure of a cone: a polygon, each pixel covered by its exact area. */
#pragma once

#include "daemon/render/figures/figures.h"
#include "daemon/render/figures/polygon-paint.h"

/* Points may be anywhere, but only `clip` is drawn, which must be on the screen. The outline may
 * touch itself, but not cross. */
struct polygon_pen {
	struct figures *figures;
	struct box clip;
	double x;
	double y;
};

struct polygon_pen polygon_begin(struct figures *figures, struct box clip,
				 const struct polygon_look *look, double x, double y);

/* The last line must lead back to the start. */
void polygon_line_to(struct polygon_pen *pen, double x, double y);

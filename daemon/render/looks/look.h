/* How each kind of placed object is measured and drawn. */
#pragma once

#include "daemon/render/figures/face.h"
#include "daemon/render/looks/sketch.h"

struct look {
	void (*measure)(struct sketch *sketch, struct placed *placed); /* sets `size` */
	void (*add_figures)(struct sketch *sketch, const struct placed *placed);
	struct contour (*outline)(const struct placed *placed); /* for the pressed look */
};

extern const struct look box_look;
extern const struct look picture_look;
extern const struct look text_look;
extern const struct look timer_look; /* and a gauge's, which is a timer that stands still */

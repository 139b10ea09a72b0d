/* The table of looks, from the bottom up. Each describes one kind of object as figures. */
#pragma once

#include "daemon/render/looks/sketch.h"

/* clang-format off */
#define LOOKS(ROW) \
	ROW(sketch_cones) \
	ROW(sketch_timers) \
	ROW(sketch_pointers)
/* clang-format on */

#define DECLARE_LOOK(look) void look(struct sketch *sketch);
LOOKS(DECLARE_LOOK)

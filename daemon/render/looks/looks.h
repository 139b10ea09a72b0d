/*
 * The table of looks, from the bottom up. Each describes some objects as figures.
 * A kind that has a placement, and so a z, is a row of the table in stack.c instead.
 */
#pragma once

#include "daemon/render/looks/sketch.h"

/* clang-format off */
#define LOOKS(ROW) \
	ROW(sketch_cones) \
	ROW(sketch_stack) \
	ROW(sketch_pointers)
/* clang-format on */

#define DECLARE_LOOK(look) void look(struct sketch *sketch);
LOOKS(DECLARE_LOOK)

/*
 * Replaces the figures with the scene's. They and the sprites in `used` are all that painting
 * needs: it never reads the scene.
 */
void sketch_scene(struct sketch *sketch, const struct scene *scene, const struct screen *screen,
		  int64_t patience_ns);

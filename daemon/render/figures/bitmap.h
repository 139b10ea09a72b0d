/* A sprite, laid on whole pixels of the canvas. */
#pragma once

#include "daemon/render/figures/figures.h"
#include "daemon/render/sprites/sprite.h"

struct bitmap_layer {
	struct sprite *sprite; /* may be NULL; it must be held until the figure has been painted */
	struct spot center;
	int frame; /* of an animation */
};

/* A cross-fade from one to another, `mix` 255ths of the way. `scale` is the canvas's. */
void bitmap_add_mixed(struct figures *figures, struct bitmap_layer from, struct bitmap_layer to,
		      uint8_t mix, struct spot scale);

/* Only what lies between the window's left and right. */
void bitmap_add_clipped(struct figures *figures, struct sprite *sprite, struct spot center,
			struct box window, struct spot scale);

static inline void bitmap_add(struct figures *figures, struct sprite *sprite, struct spot center,
			      struct spot scale)
{
	bitmap_add_mixed(figures, (struct bitmap_layer){0},
			 (struct bitmap_layer){sprite, center, 0}, 255, scale);
}

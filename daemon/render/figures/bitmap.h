/* The figure of a picture, or of a block of words: a sprite's pixels, as they are. */
#pragma once

#include "daemon/render/figures/figures.h"
#include "daemon/render/sprites/sprite.h"

/* `scale` is the canvas's. A sprite that has no pixels yet adds nothing. */
void bitmap_add(struct figures *figures, struct sprite *sprite, struct spot center,
		struct spot scale);

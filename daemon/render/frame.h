/* A rendered picture of the whole overlay, as the renderer hands it to an output. */
#pragma once

#include <pixman.h>
#include <stdint.h>

/* All of it stays valid, and unchanged, until the next draw. */
struct frame {
	const uint32_t *pixels; /* premultiplied ARGB, the way up that the viewer sees */
	int columns;
	int rows;
	int stride;                       /* in pixels */
	const pixman_region32_t *damage;  /* what changed since the last frame */
	const pixman_region32_t *covered; /* holds all that is not transparent */
};

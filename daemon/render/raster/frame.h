/* A rendered picture of the whole overlay, as the renderer hands it to an output. */
#pragma once

#include <pixman.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* All of it, and any copy of it, stays valid and unchanged until the next draw begins. */
struct frame {
	int columns; /* the way up that the viewer sees */
	int rows;
	const pixman_region32_t *damage;  /* what changed since the last frame */
	const pixman_region32_t *covered; /* holds all that is not transparent */

	/*
	 * Writes a box of premultiplied ARGB pixels, each once, and never reads `out`, which is
	 * the box's top left. `stride` is in pixels. The regions' own boxes are the quickest.
	 */
	void (*read)(const struct frame *frame, pixman_box32_t box, uint32_t *out,
		     ptrdiff_t stride);
	const void *source;   /* for `read` */
	const bool *painting; /* outlives the frame; may be NULL */
};

/* False from the start of the next draw until that is presented, which can be many turns later. */
static inline bool frame_is_readable(const struct frame *frame)
{
	return !frame->painting || !*frame->painting;
}

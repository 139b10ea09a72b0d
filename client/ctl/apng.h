/* The chunks of an animated PNG with a palette, which libpng does not write. */
#pragma once

#include "client/ctl/palette.h"
#include "common/buffer.h"

/* Set the first three and zero the rest. A failure shows as `file.failed`. */
struct apng {
	int width;
	int height;
	int fps; /* at most 255 */
	struct buffer file;
	uint32_t frames;
	uint32_t sequence;
	size_t animation_control; /* where in the file acTL begins */
	size_t frame_control;     /* and the newest fcTL */
};

void apng_begin(struct apng *apng, const uint8_t *colors);

/* `changes` has an index for each pixel: 0 where it stays as it was, which in the first none does.
 */
void apng_add(struct apng *apng, const uint8_t *changes);

void apng_end(struct apng *apng);

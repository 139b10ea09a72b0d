/* The chunks of an animated PNG, which libpng does not write. */
#pragma once

#include <stdint.h>

#include "common/buffer.h"

/* A failure shows as `file.failed`. */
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

void apng_begin(struct apng *apng, int width, int height, int fps);

/* `changes` is RGBA: clear where a pixel stays as it was, which in the first frame none does. */
void apng_add(struct apng *apng, const uint8_t *changes);

void apng_end(struct apng *apng);

/* Cameras store a picture as the sensor lay, and say in its EXIF data which way is up. */
#pragma once

#include "common/image-file/pixels.h"
#include "common/problem.h"

#define EXIF_PREFIX "Exif\0" /* with its own NUL, six bytes */

/* Reads EXIF data, with or without its prefix. Returns the orientation, from 1 to 8, or 0. */
int exif_orientation(const uint8_t *data, size_t size);

static inline bool exif_is_on_its_side(int orientation)
{
	return orientation >= 5;
}

/* Turns and mirrors a picture as its orientation says. */
int exif_turn_upright(struct image_file *image, int orientation, struct problem *problem);

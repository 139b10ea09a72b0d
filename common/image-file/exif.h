/* Cameras store a picture as the sensor lay, and say in its EXIF data which way is up. */
#pragma once

#include "common/image-file/pixels.h"
#include "common/problem.h"

/* Reads EXIF data, from its TIFF header on. Returns the orientation, from 1 to 8, or 0 for none. */
int exif_orientation(const uint8_t *data, size_t size);

/* Turns and mirrors a picture as its orientation says. */
int exif_turn_upright(struct image_file *image, int orientation, struct problem *problem);

/* What a file is decoded to. */
#pragma once

#include <stdint.h>

#define IMAGE_FILE_SIDE_MAX 4096

struct image_file {
	int width;
	int height;
	uint8_t *rgba; /* straight alpha, rows without padding, upright; from malloc() */
};

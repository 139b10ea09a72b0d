/* Pictures of the overlay. Each function returns an exit status, having said what went
 * wrong. */
#pragma once

#include "client/ctl/context.h"

struct picture {
	int width;
	int height;
	uint8_t *rgba; /* straight alpha, rows without padding; from malloc() */
};

static inline size_t picture_bytes(const struct picture *picture)
{
	return (size_t)picture->width * (size_t)picture->height * 4;
}

static inline uint8_t *picture_pixel(const struct picture *picture, int x, int y)
{
	return picture->rgba + ((size_t)y * (size_t)picture->width + (size_t)x) * 4;
}

/* Fetches the overlay. The pixels are borrowed from the reply, until the next request. */
int picture_snapshot(struct context *context, const char *screen, struct picture *picture);

/* Writes a PNG. A path of `-` is standard output. */
int picture_save(const struct picture *picture, const char *path);

/* Converting pixels to sRGB from the ICC profile of their file, through Little CMS. */
#pragma once

#include <stdint.h>

#include "common/problem.h"

/* What the four bytes of a pixel hold. Grey is repeated in the first three. */
enum profile_pixels {
	PROFILE_RGBA,
	PROFILE_GREY_ALPHA,
	PROFILE_INVERTED_CMYK,
};

struct profile;

/*
 * A profile that is damaged, or is for other pixels, is ignored as a browser would: `*created` is
 * left alone, and that is no error. `file` is for the message.
 */
int profile_create(const void *icc, size_t size, enum profile_pixels pixels,
		   struct profile **created, const char *file, struct problem *problem);
void profile_destroy(struct profile *profile);

/* In place, to RGBA. */
void profile_apply(const struct profile *profile, uint8_t *row, int width);

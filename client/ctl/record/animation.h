/* An animated PNG of the overlay above a backdrop that stands for the game. */
#pragma once

#include "client/ctl/picture.h"
#include "client/ctl/record/apng.h"

/* Set `fps` and zero the rest; the first picture gives the size. */
struct animation {
	int fps;
	struct picture backdrop;
	uint8_t *shown;   /* the newest picture, above the backdrop */
	uint8_t *changes; /* the same, but clear where the one before had that colour */
	struct apng apng;
};

/* These two return an exit status, having said what went wrong. */
int animation_add(struct animation *animation, const struct picture *overlay);
int animation_save(struct animation *animation, const char *path);

void animation_finish(struct animation *animation);

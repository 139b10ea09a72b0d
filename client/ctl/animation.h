/* An animated PNG of the overlay above a backdrop that stands for the game. */
#pragma once

#include "client/ctl/picture.h"

/* Set `fps` and zero the rest; the first picture gives the size. */
struct animation {
	int fps;
	struct picture backdrop;
	uint8_t *shown; /* the newest picture, above the backdrop */
	struct buffer runs;
};

/* These two return an exit status, having said what went wrong. */
int animation_add(struct animation *animation, const struct picture *overlay);
int animation_save(const struct animation *animation, const char *path);

void animation_finish(struct animation *animation);

/* Fills the picture with an opaque tiled floor. */
void backdrop_paint(struct picture *picture);

/* What a preview shows in the place of the program: a picture, or a chequerboard. */
#pragma once

#include <pixman.h>

#include "common/problem.h"

struct backdrop;

/* `path` may be NULL. */
int backdrop_create(const char *path, struct backdrop **created, struct problem *problem);
void backdrop_destroy(struct backdrop *backdrop);

/* The size of window that suits it. */
void backdrop_size(const struct backdrop *backdrop, int *width, int *height);

/* Opaque, with the picture as large as fits; valid until the next call. NULL without memory. */
pixman_image_t *backdrop_image(struct backdrop *backdrop, int width, int height);

/* Whole pictures, in pixman's premultiplied ARGB with no padding. The caller unrefs them. */
#pragma once

#include <pixman.h>

/* Transparent. */
pixman_image_t *picture_create(int width, int height);

pixman_image_t *picture_from_rgba(const uint8_t *rgba, int width, int height);

/* Averages when it shrinks. Small pictures that grow a lot keep square pixels, as pixel art. */
pixman_image_t *picture_scale(pixman_image_t *source, int width, int height);

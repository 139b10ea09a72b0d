/* Building a scene from lines of the protocol, with no server. A refused line ends the program. */
#pragma once

#include "daemon/render/raster/frame.h"
#include "daemon/scene/scene.h"

struct scene *play_scene(int width, int height);

void play(struct scene *scene, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* Moves the clock on to the goo's next tick. */
void play_tick(struct scene *scene);

/* Copies a region of a frame into `picture`, whose rows have no padding, as a display does. */
void play_show(const struct frame *frame, const pixman_region32_t *region, uint32_t *picture);

/* All of a frame, valid until the next call. */
const uint32_t *play_pixels(const struct frame *frame);

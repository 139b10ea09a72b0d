/* The peer: the same scenes drawn with cairo, clearing and redrawing each object's box. */
#pragma once

#include <stdint.h>

#include "daemon/scene/scene.h"

/* It knows the default look of a timer of this size, with no caption, placed at a point. */
#define PEER_TIMER_SIZE 128

struct peer *peer_create(int width, int height);
void peer_destroy(struct peer *peer);

/* Returns the pixels, in rows without padding. */
const uint32_t *peer_draw(struct peer *peer, const struct scene *scene);

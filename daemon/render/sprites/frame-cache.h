/*
 * An animation's pixels, unpacked as they are read. A block stays until another frame's takes its
 * place, so playing costs only what changes. One thread at a time may use a cache.
 */
#pragma once

#include "daemon/render/raster/tile-set.h"
#include "daemon/render/sprites/scaling.h"
#include "daemon/scene/animation.h"

/* NULL without memory. The animation must outlast it. */
struct frame_cache *frame_cache_create(const struct animation *animation,
				       const struct scaling *scaling);
void frame_cache_destroy(struct frame_cache *cache);

/* Gives `area`, which is no larger than a tile, of the scaled frame. It lasts until the next call.
 */
const uint32_t *frame_cache_read(struct frame_cache *cache, int frame, struct tile_box area,
				 ptrdiff_t *stride);

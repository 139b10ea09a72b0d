/* Describing a scene as figures: what every look works with. */
#pragma once

#include "daemon/render/figures/figures.h"
#include "daemon/render/sprites/sprites.h"
#include "daemon/scene/image.h"

/* From the bottom. Those between cones and pointers share one order of z, and this breaks ties. */
enum layer_order {
	LAYER_CONES,
	LAYER_BOXES,
	LAYER_PICTURES,
	LAYER_GAUGES,
	LAYER_TIMERS,
	LAYER_TEXTS,
	LAYER_POINTERS,
};

/* For workers: enough for a few lines in a font that is open, and less than a frame. */
#define SKETCH_PATIENCE_NS (10 * NS_PER_MS)

/* Set `figures` and `sprites`, and zero the rest. */
struct sketch {
	const struct scene *scene;
	struct figures *figures;
	struct sprites *sprites;
	struct spot scale;      /* of the canvas that it is for */
	int64_t next_change_ns; /* starts at NEVER */
	struct sprite_list used;
	bool truncated; /* cones were left out, for having too many edges */

	/* Kept from one sketch to the next, only to save allocating it. */
	struct placed *placed;
	size_t placed_count;
	size_t placed_capacity;
};

/* Frees its figures too. */
void sketch_finish(struct sketch *sketch);

static inline void sketch_changes_at(struct sketch *sketch, int64_t time_ns)
{
	if (time_ns < sketch->next_change_ns)
		sketch->next_change_ns = time_ns;
}

/* What figures and sprites know an object by. Serials are unique only within a kind. */
static inline uint64_t subject_of(enum layer_order layer, uint64_t serial)
{
	return (uint64_t)layer << 44 | serial;
}

static inline struct sprite_source source_of(const struct image *image)
{
	return (struct sprite_source){image->object.serial, image->rgba, image->width,
				      image->height};
}

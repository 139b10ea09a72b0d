/* Describing a scene as figures. */
#pragma once

#include "daemon/render/figures/figures.h"
#include "daemon/render/sprites/sprites.h"
#include "daemon/scene/scene.h"

struct sketch {
	const struct scene *scene;
	struct figures *figures;
	struct sprites *sprites;
	struct spot scale;      /* of the canvas that it is for */
	int64_t next_change_ns; /* starts at NEVER */

	/* Kept from one sketch to the next, only to save allocating it. */
	struct placed_timer *timers;
	size_t timer_count;
	size_t timer_capacity;
};

static inline void sketch_changes_at(struct sketch *sketch, int64_t time_ns)
{
	if (time_ns < sketch->next_change_ns)
		sketch->next_change_ns = time_ns;
}

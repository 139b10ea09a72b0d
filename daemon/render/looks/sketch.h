/* Describing a scene as figures: what every look works with. */
#pragma once

#include "daemon/render/figures/figures.h"
#include "daemon/render/sprites/sprites.h"
#include "daemon/view/view.h"

/* For workers: enough for a few lines in a font that is open, and less than a frame. */
#define SKETCH_PATIENCE_NS (10 * NS_PER_MS)

/* Set `figures`, `sprites` and `view`, and zero the rest. */
struct sketch {
	const struct scene *scene;
	struct figures *figures;
	struct sprites *sprites;
	struct view *view;
	struct spot scale;      /* of the canvas that it is for */
	int64_t next_change_ns; /* starts at NEVER */
	struct sprite_list used;
	bool truncated;  /* cones were left out, for having too many edges */
	bool unfinished; /* the layout had no time for all the words */
};

/* Frees its figures too. */
static inline void sketch_finish(struct sketch *sketch)
{
	figures_finish(sketch->figures);
	sprite_list_finish(&sketch->used);
}

static inline void sketch_changes_at(struct sketch *sketch, int64_t time_ns)
{
	if (time_ns < sketch->next_change_ns)
		sketch->next_change_ns = time_ns;
}

static inline struct box screen_box(const struct screen *screen)
{
	return (struct box){0, 0, (float)screen->width, (float)screen->height};
}

static inline struct sprite_source source_of(const struct image *image)
{
	return (struct sprite_source){image->object.serial, image->rgba, image->width,
				      image->height, NULL};
}

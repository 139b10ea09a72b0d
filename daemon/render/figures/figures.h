/*
 * A frame as a list of figures, lowest first. A figure is plain bytes that say all about how it
 * looks, so comparing two lists finds what must be redrawn, and nothing else can be missed.
 */
#pragma once

#include "daemon/render/raster/canvas.h"

struct figure_kind {
	/* Marks the tiles in which the two may differ. One of them may be NULL. */
	void (*mark)(struct canvas *canvas, const void *before, const void *after);
	void (*paint)(struct canvas *canvas, const void *figure);
};

struct figure_entry {
	const struct figure_kind *kind;
	uint64_t key;
	size_t offset;
	size_t size;
};

/* All zeroes is empty. */
struct figures {
	struct figure_entry *entries;
	size_t count;
	size_t capacity;
	unsigned char *bytes;
	size_t used;
	size_t room;
	uint64_t next_key;
};

enum figure_layer {
	LAYER_CONES,
	LAYER_TIMERS,
	LAYER_POINTERS,
};

void figures_finish(struct figures *figures);
void figures_clear(struct figures *figures);

/* Says what the next figures depict, so that they are compared with their former selves. */
static inline void figures_begin(struct figures *figures, enum figure_layer layer, uint64_t serial,
				 unsigned part)
{
	figures->next_key = (uint64_t)layer << 60 | serial << 16 | part << 8;
}

/* Returns zeroed memory to describe a figure in, valid until the next call. */
void *figures_add(struct figures *figures, const struct figure_kind *kind, size_t size);

/* Makes the last figure larger, and returns it. The new bytes are not cleared. */
void *figures_grow(struct figures *figures, size_t extra);

/* Brings a canvas that shows `before` to show `after`. It is still to be settled. */
void figures_draw(struct canvas *canvas, const struct figures *before, const struct figures *after);

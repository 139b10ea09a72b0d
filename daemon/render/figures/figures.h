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
	/* Holds all that it paints. */
	struct box (*bounds)(const void *figure);
};

struct figure_entry {
	const struct figure_kind *kind;
	uint64_t key;
	size_t offset;
	size_t size;
	uint8_t opacity;
	struct box clip;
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
	uint8_t opacity;
	struct box clip;
};

/* Both leave it empty. */
void figures_finish(struct figures *figures);
void figures_clear(struct figures *figures);

static inline size_t figures_bytes(const struct figures *figures)
{
	return figures->used + figures->count * sizeof(*figures->entries);
}

/*
 * Says what the next figures depict, so that they are compared with their former selves. `subject`
 * has 48 bits. Its figures fade as one picture, by an opacity from 0 to 255, and are cut off at
 * `clip`.
 */
static inline void figures_begin(struct figures *figures, uint64_t subject, uint8_t opacity,
				 struct box clip)
{
	figures->next_key = subject << 16;
	figures->opacity = opacity;
	figures->clip = clip;
}

/* The same for a part of the subject, whose number of figures may change. */
static inline void figures_begin_part(struct figures *figures, unsigned part)
{
	figures->next_key = figures->next_key >> 16 << 16 | part << 8;
}

/* Returns zeroed memory to describe a figure in, valid until the next call. */
void *figures_add(struct figures *figures, const struct figure_kind *kind, size_t size);

/* Makes the last figure larger, and returns it. The new bytes are not cleared. */
void *figures_grow(struct figures *figures, size_t extra);

/* Marks where a canvas that shows `before` must change to show `after`. */
void figures_mark(struct canvas *canvas, const struct figures *before, const struct figures *after);

/* No less than the tiles that the figures would paint, all together. It stops once past `most`. */
size_t figures_count_tiles(const struct canvas *canvas, const struct figures *figures, size_t most);

/* Paints the marked tiles. The canvas is still to be settled. */
void figures_paint(struct canvas *canvas, const struct figures *figures);

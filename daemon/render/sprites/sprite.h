/*
 * Words or a picture at the size that they are drawn. What a sprite shows never changes, so any
 * thread can paint it. Its pixels are only a cache: they are made when they are first read, may be
 * dropped for those of other sprites, and are then made again.
 */
#pragma once

#include <pthread.h>
#include <sys/queue.h>

#include "daemon/render/raster/canvas.h"
#include "daemon/render/sprites/frame-cache.h"
#include "daemon/render/text/stamps.h"
#include "daemon/scene/image.h"

/* Set `lock`, `by_age` and `budget`, and zero the rest. */
struct pixel_cache {
	pthread_mutex_t lock; /* also for each sprite's `pixels`, with their count of users */
	TAILQ_HEAD(, sprite) by_age; /* that have pixels; the one read longest ago is first */
	size_t bytes;
	_Atomic size_t budget;
};

/* What a sprite shows. */
struct sprite_content {
	const char *words; /* NULL for a picture */
	struct block_style style;
	struct sprite_source {
		uint64_t serial;     /* changes with the pixels */
		const uint8_t *rgba; /* an image's */
		int width;
		int height;
		const struct animation *animation; /* to read frames of in its place, or NULL */
	} source;
	struct scaling scaling;
};

struct sprite {
	uintptr_t serial; /* its own; 0 for one that shows nothing */
	struct spot size; /* of its lines of words, on the screen */
	int columns;
	int rows;
	struct stamps *stamps; /* of large words, in place of pixels; or NULL */

	/* The rest is private. */
	struct sprite_content content;
	size_t holders;
	size_t charged_bytes; /* for all but its pixels */
	struct pixel_cache *cache;
	pixman_image_t *pixels; /* NULL if it has none now, or they are the source's own */
	struct frame_cache *_Atomic frames; /* an animation's; a reader takes it away meanwhile */
	TAILQ_ENTRY(sprite) age;
	char words[];
};

/* These three are for the loop's thread. A new sprite has one holder; release takes NULL. */
struct sprite *sprite_create(struct pixel_cache *cache, uintptr_t serial,
			     const struct sprite_content *content);
struct sprite *sprite_hold(struct sprite *sprite);
void sprite_release(struct sprite *sprite);

bool sprite_shows(const struct sprite *sprite, const struct sprite_content *content);

/* Makes its pixels ahead of time. Words have no size, and must not be painted, until then. */
void sprite_prepare(struct sprite *sprite);

/* Whether it can be read without making anything. */
bool sprite_has_pixels(struct sprite *sprite);

/* Pixels that stay until sprite_close(). All zeroes is nothing. */
struct sprite_reader {
	struct sprite *sprite;
	pixman_image_t *pixels;
	const uint8_t *bytes;
	ptrdiff_t stride;
	struct frame_cache *frames;
	int frame;
	int left; /* on the canvas */
	int top;
};

/* Without the memory for its pixels it reads as nothing, and the canvas is `incomplete`. */
struct sprite_reader sprite_open(struct sprite *sprite, struct canvas *canvas, struct spot center,
				 int frame);
void sprite_close(struct sprite_reader *reader);

/* The pixel of the canvas that its top left lies on. */
struct spot sprite_origin(const struct sprite *sprite, struct spot center, struct spot scale);

/* Marks where two frames of its animation differ. */
void sprite_mark_changes(const struct sprite *sprite, struct canvas *canvas, struct spot center,
			 int before, int after);

/* Copies what the sprite puts in a tile, unless that is nothing. */
bool sprite_read_tile(const struct sprite_reader *reader, const struct canvas *canvas,
		      const struct tile *tile, uint32_t pixels[TILE_AREA]);

/*
 * Pixels for other objects to show. Setting a name again makes a new image and serial. A reference
 * to a folder, which is a name that ends in a slash and a star, refers to every image that matches.
 */
#pragma once

#include "daemon/scene/animation.h"
#include "daemon/scene/reference.h"
#include "daemon/scene/scene.h"
#include "protocol/value.h"

struct image {
	struct object object;
	int width;
	int height;
	const uint8_t *rgba;         /* straight alpha, rows without padding; never changes */
	struct animation *animation; /* or NULL. `rgba` is its first frame. */
	bool temporary;              /* it goes when room is needed, if nothing refers to it */
	bool configured; /* it is a file of the configuration, which no client can remove */
};

struct images {
	struct object_table table;
	struct object_table references;
	struct object_table unfinished; /* animations that lack frames, one for each connection */
	size_t bytes;
	size_t draw_clients_bytes;
	uint64_t playback_revision; /* rises whenever a picture may have something new to play */
};

extern const struct scene_kind image_kind;

static inline struct images *images_of(const struct scene *scene)
{
	return scene_state(scene, &image_kind);
}

static inline size_t image_bytes(struct dimensions size)
{
	return (size_t)size.width * (size_t)size.height * 4;
}

/* Room for an image's pixels, which the caller holds. NULL if the system has none. */
uint8_t *image_create_rgba(size_t bytes);

/* Keeps an image's `rgba` and animation until released, even if it goes. On the loop's thread. */
void image_hold_rgba(const uint8_t *rgba);
void image_release_rgba(const uint8_t *rgba);

/* Asks the memory budget for a client's image, which has come. Stored and configured ones are never
 * refused. */
int images_require_memory(const struct scene *scene, struct problem *problem);

/* Copies the pixels. The caller may then set the owner and `temporary`. NULL has a problem. */
struct image *images_set(struct scene *scene, const char *name, struct dimensions size,
			 const uint8_t *rgba, struct problem *problem);

/* The same with all the frames of which `rgba` is the first, or NULL. It holds the animation. */
struct image *images_set_animated(struct scene *scene, const char *name, struct dimensions size,
				  const uint8_t *rgba, struct animation *animation,
				  struct problem *problem);

struct image_part {
	struct dimensions size;
	const uint8_t *rgba; /* from image_create_rgba(): the image holds them, and makes no copy */
	int frame;           /* from 1 */
	int frames;
	int plays;
	int64_t delay_ns;
	uint64_t sender; /* the connection */
};

/* A still is its one frame. Frames come in order. `*image` is NULL until the last, and until then
 * no image changes. */
int images_set_frame(struct scene *scene, const char *name, const struct image_part *part,
		     struct image **image, struct problem *problem);

/* Leaves an image that is stored or configured, and refuses it by name. */
int images_remove(struct scene *scene, const char *pattern, struct problem *problem);

/* Removes a temporary image now, or those of a folder, if nothing refers to them. */
void images_remove_if_unused(struct scene *scene, const char *name);

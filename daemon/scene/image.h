/* Pixels for other objects to show. Setting a name again makes a new image and serial. */
#pragma once

#include "daemon/scene/reference.h"
#include "daemon/scene/scene.h"
#include "protocol/value.h"

struct image {
	struct object object;
	int width;
	int height;
	uint8_t *rgba;   /* straight alpha, rows without padding; never changes */
	uint64_t digest; /* of the pixels */
	bool temporary;  /* it goes when room is needed, if nothing refers to it */
	bool configured; /* it is a file of the configuration, which no client can remove */
};

struct images {
	struct object_table table;
	struct object_table references;
	size_t bytes;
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

/* Keeps an image's `rgba` until it is released, even if the image goes. On the loop's thread. */
void image_hold_rgba(const uint8_t *rgba);
void image_release_rgba(const uint8_t *rgba);

/* Asks the memory budget for a client's image. Stored and configured ones are never refused. */
int images_require_memory(const struct scene *scene, size_t bytes, struct problem *problem);

/* Copies the pixels. The caller may then set the owner and `temporary`. NULL has a problem. */
struct image *images_set(struct scene *scene, const char *name, struct dimensions size,
			 const uint8_t *rgba, struct problem *problem);

/* Leaves an image that is stored or configured, and refuses it by name. */
int images_remove(struct scene *scene, const char *pattern, struct problem *problem);

/* Removes a temporary image now, if nothing refers to it. */
void images_remove_if_unused(struct scene *scene, const char *name);

/* The pictures that timers use as icons. Setting a name again makes a new image and serial. */
#pragma once

#include "daemon/scene/scene.h"
#include "protocol/value.h"

struct image {
	struct object object;
	int width;
	int height;
	uint8_t *rgba;   /* straight alpha, rows without padding; never changes */
	uint64_t digest; /* of the pixels */
	bool temporary;  /* it goes when room is needed, if no timer shows it */
};

extern const struct object_type image_kind;

static inline size_t image_bytes(struct dimensions size)
{
	return (size_t)size.width * (size_t)size.height * 4;
}

/* Copies the pixels. The caller may then set the owner and `temporary`. NULL means limit. */
struct image *images_set(struct scene *scene, const char *name, struct dimensions size,
			 const uint8_t *rgba, struct problem *problem);

/* These two leave an image that a persistent timer shows; the first refuses it by name. */
int images_remove(struct scene *scene, const char *pattern, struct problem *problem);
void images_drop_owner(struct scene *scene, uint64_t owner);

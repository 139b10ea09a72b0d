/* The picture files that a configuration names. They are decoded as it is read. */
#pragma once

#include "common/image-file/image-file.h"
#include "protocol/limit.h"

struct configured_image {
	char name[LIMIT_NAME_BYTES + 1]; /* follows from its pixels */
	struct image_file file;
	struct configured_image *next;
};

/*
 * Adds a file to a list, unless its pixels are there already, and gives the image's name. A
 * relative `path` starts from the folder of the file in `origin`, which is FILE:LINE.
 */
int configured_images_add(struct configured_image **list, const char *origin, const char *path,
			  const char **name, struct problem *problem);

bool configured_images_have(const struct configured_image *list, const char *name);

void configured_images_destroy(struct configured_image *list);

/* The picture files that a configuration names. They are decoded as it is read. */
#pragma once

#include <limits.h>

#include "common/image-file/image-file.h"
#include "daemon/scene/animation.h"
#include "daemon/screen.h"
#include "protocol/limit.h"

struct configured_image {
	char name[LIMIT_NAME_BYTES + 1]; /* follows from what it shows; empty if nothing uses it */
	struct image_file file;          /* its first frame, until the scene has taken that */
	struct animation *animation;     /* or NULL */
	const char *screen;              /* for which it is decoded; NULL for the main one */
	struct configured_image *next;

	/* The rest is private. */
	char *path;
	struct buffer contents; /* kept only if its pixels depend on the screen */
	struct size size;       /* that it is shown in */
	struct image_target target;
};

/* A relative `path` starts from the folder of the file in `origin`, which is FILE:LINE. */
void configured_path(char whole[PATH_MAX], const char *origin, const char *path);

/* Reads such a file, and puts it at the head of a list. */
int configured_images_read(struct configured_image **list, const char *origin, const char *path,
			   struct problem *problem);

/*
 * Decodes `count` of them from `first` on, for a size that may be NULL, and gives the name to show
 * them by. Several are a slideshow, from the last to the first. `list` is for the limit on them
 * all.
 */
int configured_images_decode(const struct configured_image *list, struct configured_image *first,
			     int count, const struct size *size, int fit,
			     char name[LIMIT_NAME_BYTES + 1], struct problem *problem);

/* False if the screen gives it another size than it was decoded for. */
bool configured_image_fits(const struct configured_image *image, const struct screen *screen);

/* Decodes it again unless it fits. It then has pixels, as it had at first. */
int configured_image_fit(struct configured_image *image, const struct screen *screen,
			 struct problem *problem);

void configured_image_drop_pixels(struct configured_image *image);

bool configured_images_have(const struct configured_image *list, const char *name);

void configured_images_destroy(struct configured_image *list);

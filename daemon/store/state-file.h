/* The text of the state file. docs/timers.md describes the format. */
#pragma once

#include "daemon/scene/image.h"

#define STATE_FILE_VERSION 1

/* Appends the persistent timers as they stand now, with the spaces and images that they use. */
void state_file_write(const struct scene *scene, struct buffer *text);

/* Calls `visit` once for each image that a persistent timer uses. */
void state_file_each_image(const struct scene *scene,
			   void (*visit)(const struct image *image, void *data), void *data);

/* Returns `size` bytes with this digest, for the caller to free, or NULL. */
typedef uint8_t *(*icon_reader)(uint64_t digest, size_t size, void *data);

/*
 * Adds all that the text holds to the scene, or nothing. An image that `read_icon` cannot supply is
 * left out. Fails with -ENOTSUP for a later version of the format, else with -EINVAL.
 */
int state_file_read(struct scene *scene, const char *text, size_t length, icon_reader read_icon,
		    void *data, struct problem *problem);

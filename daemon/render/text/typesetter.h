/*
 * Draws labels on a thread of its own, one at a time. Opening a font can take seconds while
 * fontconfig scans a slow disk, and no coin must wait for that. The first label starts the thread.
 */
#pragma once

#include <pixman.h>
#include <stdbool.h>
#include <stdint.h>

struct typesetter *typesetter_create(void);
void typesetter_destroy(struct typesetter *typesetter);

/* The last label must have been collected. */
void typesetter_start(struct typesetter *typesetter, const char *text, int size);

/*
 * Whether the label is done, and if so what fonts_draw() made of it. It waits for `patience_ns` at
 * most, and takes the time that it waited off that, unless it is NEVER.
 */
bool typesetter_collect(struct typesetter *typesetter, int64_t *patience_ns,
			pixman_image_t **picture);

/*
 * Text in the installed fonts, shaped by fcft. That library and all that it needs would double the
 * daemon's memory, so it is loaded by the first label, and an overlay without labels never pays.
 */
#pragma once

#include <pixman.h>

struct fonts *fonts_create(void);
void fonts_destroy(struct fonts *fonts);

/* White, centred lines, `size` pixels to the em. NULL if there is no fcft, or no font. */
pixman_image_t *fonts_draw(struct fonts *fonts, const char *text, int size);

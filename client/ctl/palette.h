/* The 255 colours that best stand for many. Index 0 is left for "clear". */
#pragma once

#include <stddef.h>
#include <stdint.h>

#define PALETTE_SIZE 256

struct palette;

/* NULL when memory runs out. Destroy it with free(). */
struct palette *palette_create(void);

/* First count every colour, as three bytes of RGB, and then choose. */
void palette_count(struct palette *palette, const uint8_t *rgb, size_t pixels);
void palette_choose(struct palette *palette, uint8_t colors[PALETTE_SIZE][3]);

/* After that, for a colour that was counted. */
uint8_t palette_index(const struct palette *palette, const uint8_t *rgb);

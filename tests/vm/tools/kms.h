/* What the guest's tools share. Like the tools, these calls end the program on failure. */
#pragma once

#include <stdint.h>

struct dumb_buffer {
	uint32_t framebuffer;
	uint32_t width;
	uint32_t height;
	uint32_t stride;
	uint8_t *pixels; /* XRGB8888 */
};

struct dumb_buffer dumb_buffer_create(int card, uint32_t width, uint32_t height);

/* Monotonic. */
long long now_ns(void);

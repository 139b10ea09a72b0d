/*
 * Drawing into a framebuffer that another program draws into as well. For each pixel that the
 * overlay covers, this keeps what was there and what was written: if the pixel no longer holds what
 * was written, the other program has painted, and that is the new background.
 *
 * The device is read and written, and never mapped. On Linux 6.12, once a page of an fbdev in
 * shared memory has been touched through a mapping, whoever removes that card spins in the kernel
 * for good.
 */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/types.h>

struct pixel_format {
	unsigned bytes; /* 2, 3 or 4, in the machine's order */
	struct channel {
		unsigned shift;
		unsigned bits;
	} channels[3]; /* blue, green, red */
};

struct save_under;

/* Takes over `fd`. `origin` is the offset of the top left pixel. */
struct save_under *save_under_create(int fd, off_t origin, size_t stride, int width, int height,
				     const struct pixel_format *format);

/* Puts the background back, wherever the overlay is still there. Takes NULL. */
void save_under_destroy(struct save_under *save_under);

/*
 * Lays `count` premultiplied ARGB pixels, `step` apart, over the background from x,y rightwards.
 * Returns whether the other program had painted over the overlay.
 */
bool save_under_blend(struct save_under *save_under, int x, int y, const uint32_t *source,
		      ptrdiff_t step, int count);

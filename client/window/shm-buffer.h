/* ARGB8888 pixels that can be shared with a compositor or an X server. */
#pragma once

#include <pixman.h>
#include <stddef.h>

#include "common/problem.h"

struct shm_buffer {
	int width; /* 0 while there is none */
	int height;
	uint32_t *pixels;
	size_t size;
	pixman_image_t *image;
};

/* Returns the descriptor of its memory, which is transparent; the caller must close that. */
int shm_buffer_init(struct shm_buffer *buffer, int width, int height, struct problem *problem);

/* Takes a zeroed one, and leaves it so. */
void shm_buffer_finish(struct shm_buffer *buffer);

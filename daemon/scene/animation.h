/*
 * The frames of an image. Each is cut into blocks, and a block is stored, compressed with LZ4, only
 * where it differs from the frame before. A frame is then a table of where its blocks are. So any
 * frame can be read without the others, and comparing two tables finds what differs between them.
 *
 * Once it has all its frames it never changes, and any thread may read it.
 */
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "protocol/value.h"

#define ANIMATION_BLOCK_SIDE 32

struct animation {
	struct dimensions size;
	int columns; /* of blocks */
	int rows;
	int count; /* of frames, when it has them all */
	int plays; /* 0 for ever */
	int added; /* lowering it takes frames back */

	/* The rest is private. */
	size_t holders;
	size_t charged_bytes;
	char *data; /* each frame's table, and then its new blocks */
	size_t capacity;
	struct animation_frame {
		int64_t end_ns;
		size_t end; /* in `data` */
	} frames[];
};

/* These four are for the loop's thread. A new one has one holder; hold and release take NULL. */
struct animation *animation_create(struct dimensions size, int count, int plays);
struct animation *animation_hold(struct animation *animation);
void animation_release(struct animation *animation);
void animation_add(struct animation *animation, const uint8_t *rgba, int64_t delay_ns);

/* 0 for NULL. */
size_t animation_bytes(const struct animation *animation);

/* When a frame ends, from the start of the first. */
static inline int64_t animation_end_ns(const struct animation *animation, int frame)
{
	return animation->frames[frame].end_ns;
}

/* The frame that is shown so long into one play. */
int animation_frame_at(const struct animation *animation, int64_t elapsed_ns);

/* A frame's blocks, in reading order. None is 0, and equal ones have the same pixels. */
const uint32_t *animation_blocks(const struct animation *animation, int frame);

/* As premultiplied ARGB, in rows of ANIMATION_BLOCK_SIDE. Past the image's edge it is clear. */
void animation_unpack(const struct animation *animation, uint32_t block, uint32_t *pixels);

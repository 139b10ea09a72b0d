/* What a file is decoded to. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#define IMAGE_FILE_SIDE_MAX 4096
#define IMAGE_FILE_FRAMES_MAX 4096

struct image_file {
	int width;
	int height;
	uint8_t *rgba; /* straight alpha in sRGB, rows without padding, upright; from malloc() */
};

/* A whole picture, with the frames before it already composed. A still is one frame. */
struct image_frame {
	struct image_file image;
	int index;
	int count;
	int plays; /* how often the animation runs; 0 for ever */
	int64_t delay_ns;
	bool fitted; /* another target could give it another size */
};

/*
 * The pixels in which a picture will be shown; all zeroes if it keeps its own size. An SVG is drawn
 * for them. An animation is shrunk to them, and so is a still that is larger than the limit.
 */
struct image_target {
	int width;
	int height;
	bool cover;  /* the picture fills them, and is not fitted inside them */
	bool crop;   /* and what lies outside them is cut off */
	bool shrink; /* any still is shrunk to them */
};

/*
 * Takes each frame in turn. It may keep the pixels, by setting their pointer to NULL. Anything but
 * 0 ends the decoding, and is its result.
 */
struct image_sink {
	int (*take)(struct image_frame *frame, void *data);
	void *data;
};

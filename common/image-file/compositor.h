/* GIF and APNG store each frame as a patch, to lay on what the frame before has left. */
#pragma once

#include "common/image-file/decoder.h"

/* What becomes of a patch's area after its frame. The numbers are APNG's. */
enum disposal {
	DISPOSAL_KEEP,
	DISPOSAL_CLEAR,
	DISPOSAL_RESTORE,
};

struct patch {
	int left;
	int top;
	int width;
	int height;
	bool blend; /* it goes over what is there, and does not replace it */
	enum disposal disposal;
	uint8_t background[4]; /* what DISPOSAL_CLEAR leaves, and what is round the first patch */
	double delay_ms;
};

struct compositor {
	struct decoding *decoding;
	struct image_file canvas;
	uint8_t *patch_rgba; /* for the decoder to fill; any patch that lies on the canvas fits */
};

/* Plans and begins the decoding too. Finish it also after a failure. */
int compositor_init(struct compositor *compositor, struct decoding *decoding, uint32_t width,
		    uint32_t height);
void compositor_finish(struct compositor *compositor);

/* Lays `patch_rgba` on the canvas, puts the frame, and disposes of it. */
int compositor_put(struct compositor *compositor, const struct patch *patch);

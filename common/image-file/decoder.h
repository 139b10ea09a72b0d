/*
 * What the decoders of each format have in common. A decoder plans the picture's size, and then
 * puts rows of RGBA. Each row is converted to sRGB and shrunk as it comes, so a large photograph is
 * never in memory whole.
 */
#pragma once

#include "common/image-file/library.h"
#include "common/image-file/pixels.h"
#include "common/image-file/profile.h"
#include "common/image-file/shrinker.h"

struct decoding {
	const uint8_t *bytes;
	size_t size;
	const char *name;
	const char *format;
	struct image_target target;
	struct image_sink sink;
	struct problem *problem;

	/* A decoder sets these before it plans. `frame.count` starts as 1. */
	struct image_frame frame; /* its image is as stored, which may be on its side */
	int orientation;          /* EXIF's, or 0 */
	bool scalable;            /* it can be drawn at any size */
	bool whole;               /* the decoder needs all of its pixels in memory at once */

	struct profile *profile; /* or NULL */
	struct shrinker shrinker;
	uint8_t *row; /* for the decoder to fill; from decoding_begin() */
};

int decode_gif(struct decoding *decoding);
int decode_jpeg(struct decoding *decoding);
int decode_png(struct decoding *decoding);
int decode_svg(struct decoding *decoding);
int decode_webp(struct decoding *decoding);

/* Frees what the calls below have allocated, also after a failure. */
void decoding_finish(struct decoding *decoding);

/* Both return the error. */
int decoding_damaged(const struct decoding *decoding, const char *cause);
int decoding_out_of_memory(const struct decoding *decoding);

#define CUT_SHORT "the file is cut short"

/* Checks the size that a file's header gives, and chooses that of `frame.image`. */
int decoding_plan(struct decoding *decoding, double width, double height);

/* Gives the size in which the rows will come, which is no less than that of `frame.image`. */
int decoding_begin(struct decoding *decoding, int width, int height);

/* Takes `decoding->row`. After a frame's last row, the frame goes to the sink. */
int decoding_put_row(struct decoding *decoding);

/* The same for all the rows of a frame. */
int decoding_put_frame(struct decoding *decoding, const uint8_t *rgba, double delay_ms);

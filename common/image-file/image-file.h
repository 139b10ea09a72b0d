/*
 * PNG, APNG, JPEG, GIF, WebP and SVG files into pixels. Each format's library is loaded when the
 * first such file is read, so that a program which reads none pays for it in neither memory nor
 * start-up time.
 *
 * A problem names the file. It is -E2BIG for a picture that is too large, which is known before any
 * of it is decoded, and otherwise -EINVAL or -ENOMEM.
 */
#pragma once

#include "common/buffer.h"
#include "common/image-file/pixels.h"
#include "common/problem.h"

#define IMAGE_FILE_FORMATS "a PNG, JPEG, GIF, WebP or SVG"

/* A slide's name in its folder, by its number from 1, so that they sort in order. */
#define IMAGE_SLIDE_FORMAT "%03d"

/* An icon is seldom shown larger than this. */
#define IMAGE_TARGET_ICON ((struct image_target){.width = 512, .height = 512})

/* Whether a word that may be either an image's name or a file's is a file's. */
bool image_file_is_path(const char *word);

/* Reads a file's bytes, or standard input for "-". Finish `contents` also after a failure. */
int image_file_load(const char *path, struct buffer *contents, struct problem *problem);

/* Damage may be found after the sink has taken some frames. `path` is for messages. */
int image_file_decode(const struct buffer *contents, const char *path, struct image_target target,
		      struct image_sink sink, struct problem *problem);

/* Both of those, for the first frame alone. */
int image_file_read(const char *path, struct image_target target, struct image_file *image,
		    struct problem *problem);

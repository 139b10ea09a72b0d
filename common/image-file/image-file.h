/*
 * PNG and JPEG files into pixels. libpng and libjpeg are loaded when the first such file is read,
 * so that a program which reads none pays for them in neither memory nor start-up time.
 */
#pragma once

#include <stdbool.h>

#include "common/image-file/pixels.h"
#include "common/problem.h"

/* Whether a word that may be either an image's name or a file's is a file's. */
bool image_file_is_path(const char *word);

/*
 * Reads a file, or standard input for "-". A problem names the file. It is -E2BIG for a picture
 * that is too large, which is known before any of it is decoded, and otherwise -EINVAL or -ENOMEM.
 */
int image_file_read(const char *path, struct image_file *image, struct problem *problem);

/* The same for a file's bytes. `name` is for messages. */
int image_file_decode(const void *bytes, size_t size, const char *name, struct image_file *image,
		      struct problem *problem);

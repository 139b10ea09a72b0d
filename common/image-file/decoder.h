/* What the decoders of each format have in common. */
#pragma once

#include "common/image-file/pixels.h"
#include "common/problem.h"

/* One file being decoded. Whoever began it frees `image.rgba`, also after a failure. */
struct decoding {
	const uint8_t *bytes;
	size_t size;
	const char *name;
	struct problem *problem;

	struct image_file image; /* as it is stored, which may be on its side */
	int orientation;         /* EXIF's, or 0 */
};

/* Checks the size that a file's header gives, and allocates the pixels. */
int decoding_allocate(struct decoding *decoding, uint32_t width, uint32_t height);

/* A decoder lists the functions that it calls as X(name), and passes that list these two. */
#define LIBRARY_MEMBER(name) __typeof__(name) *(name);
#define LIBRARY_NAME(name) #name,

/* Fills `functions`, a struct with a pointer for each of `names`, which end in NULL. */
int decoding_load_library(struct decoding *decoding, const char *soname, const char *const *names,
			  void *functions);

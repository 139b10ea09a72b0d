/* Any file is a picture within the limits, or is refused with a reason. */
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

#include "common/image-file/exif.h"
#include "common/image-file/image-file.h"
#include "tests/fuzz/fuzz.h"

enum {
	FRAMES_MAX = 8,
	PNG_SIGNATURE_BYTES = 8,
	CHUNK_FRAME_BYTES = 12, /* a length and a type before the data, and a CRC after */
};

/* Gives each chunk of a PNG its true CRC, which mutation would never find. */
static void mend_checksums(uint8_t *file, size_t size)
{
	for (size_t at = PNG_SIGNATURE_BYTES; at + CHUNK_FRAME_BYTES <= size;) {
		uint32_t length;

		memcpy(&length, file + at, sizeof(length));
		length = be32toh(length);
		if (length > size - at - CHUNK_FRAME_BYTES)
			return;

		uint32_t crc = htobe32((uint32_t)crc32(0, file + at + 4, length + 4));
		at += length + CHUNK_FRAME_BYTES;
		memcpy(file + at - sizeof(crc), &crc, sizeof(crc));
	}
}

/* A small file can have many large frames, which would take long and find nothing. */
static int check_frame(struct image_frame *frame, void *data)
{
	const struct image_file *image = &frame->image;
	int *taken = data;

	assert(image->width > 0 && image->width <= IMAGE_FILE_SIDE_MAX);
	assert(image->height > 0 && image->height <= IMAGE_FILE_SIDE_MAX);
	assert(frame->index == (*taken)++ && frame->index < frame->count);
	assert(frame->count <= IMAGE_FILE_FRAMES_MAX && frame->plays >= 0);
	assert(frame->count == 1 || frame->delay_ns > 0);
	memset(image->rgba, 0, (size_t)image->width * (size_t)image->height * 4);
	return *taken == frame->count || *taken == FRAMES_MAX;
}

static void check_decoding(uint8_t *data, size_t size)
{
	struct image_target target = {.width = (int)(size % 8),
				      .height = 3,
				      .cover = size % 3,
				      .crop = size % 3 == 1,
				      .shrink = true};
	struct problem problem = {0};
	int taken = 0;
	int result = image_file_decode(&(struct buffer){(char *)data, .length = size}, "picture",
				       target, (struct image_sink){check_frame, &taken}, &problem);

	assert(result != 0); /* every frame that was counted came */
	if (result < 0)
		fuzz_check_refusal(result, &problem);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	uint8_t *file = memcpy(malloc(size), data, size);
	int orientation = exif_orientation(data, size);

	assert(orientation >= 0 && orientation <= 8);
	if (size > 0 && file[0] == 0x89)
		mend_checksums(file, size);
	check_decoding(file, size);
	free(file);
	return 0;
}

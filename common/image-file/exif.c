#include "common/image-file/exif.h"

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

enum {
	TAG_ORIENTATION = 0x112,
	ENTRY_BYTES = 12,
};

/* The number of `length` bytes at `offset`, in the data's byte order; 0 past the end. */
static uint32_t number_at(const uint8_t *data, size_t size, uint64_t offset, size_t length)
{
	uint32_t number = 0;

	for (size_t i = 0; offset + length <= size && i < length; i++)
		number = number << 8 | data[offset + (data[0] == 'M' ? i : length - 1 - i)];
	return number;
}

int exif_orientation(const uint8_t *data, size_t size)
{
	if (size >= sizeof(EXIF_PREFIX) && memcmp(data, EXIF_PREFIX, sizeof(EXIF_PREFIX)) == 0) {
		data += sizeof(EXIF_PREFIX);
		size -= sizeof(EXIF_PREFIX);
	}

	uint64_t directory = number_at(data, size, 4, 4);
	uint64_t count = directory ? number_at(data, size, directory, 2) : 0;

	for (uint64_t i = 0; i < count; i++) {
		uint64_t entry = directory + 2 + i * ENTRY_BYTES;
		uint32_t value = number_at(data, size, entry + 8, 2);

		if (number_at(data, size, entry, 2) == TAG_ORIENTATION && value <= 8)
			return (int)value;
	}
	return 0;
}

int exif_turn_upright(struct image_file *image, int orientation, struct problem *problem)
{
	if (orientation <= 1)
		return 0;

	/* Where an upright pixel is stored: the axes are swapped first, and then reversed. */
	bool swap = exif_is_on_its_side(orientation);
	bool reverse_x = orientation % 4 == 3 || orientation == 2 || orientation == 8;
	bool reverse_y = orientation % 4 == 3 || orientation == 4 || orientation == 6;
	struct image_file upright = {
		.width = swap ? image->height : image->width,
		.height = swap ? image->width : image->height,
		.rgba = malloc((size_t)image->width * (size_t)image->height * 4),
	};
	uint8_t *out = upright.rgba;

	if (!out)
		return problem_set(problem, -ENOMEM, "out of memory");
	for (int y = 0; y < upright.height; y++) {
		for (int x = 0; x < upright.width; x++, out += 4) {
			ptrdiff_t column = swap ? y : x;
			ptrdiff_t row = swap ? x : y;

			column = reverse_x ? image->width - 1 - column : column;
			row = reverse_y ? image->height - 1 - row : row;
			memcpy(out, image->rgba + (row * image->width + column) * 4, 4);
		}
	}
	free(image->rgba);
	*image = upright;
	return 0;
}

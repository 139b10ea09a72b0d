/* One still PNG into rows, through libpng's full API: the simplified one garbles some files. */
#pragma once

#include <png.h>
#include <zlib.h>

#include "common/image-file/decoder.h"

/* clang-format off */
#define PNG_FUNCTIONS(X) \
	X(png_create_read_struct) X(png_create_info_struct) X(png_destroy_read_struct) \
	X(png_set_read_fn) X(png_set_keep_unknown_chunks) X(png_read_info) \
	X(png_get_image_width) X(png_get_image_height) X(png_get_color_type) X(png_get_iCCP) \
	X(png_set_expand) X(png_set_scale_16) X(png_set_gray_to_rgb) X(png_set_add_alpha) \
	X(png_set_interlace_handling) X(png_read_update_info) X(png_read_row) X(crc32)
/* clang-format on */

struct libpng {
	PNG_FUNCTIONS(LIBRARY_MEMBER)
};

int png_reader_load(struct libpng *call, const struct decoding *decoding);

/*
 * Reads a file whose size has been checked, and takes its profile if it has one. The pixels go to
 * `rgba`. If that is NULL they are put row by row, and the file must not be interlaced.
 */
int png_reader_read(const struct libpng *call, struct decoding *decoding, const void *bytes,
		    size_t size, uint8_t *rgba);

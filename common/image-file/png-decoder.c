/* PNG, through libpng's full API: its simplified one garbles 16-bit interlaced files. */
#include "common/image-file/png-decoder.h"

#include <png.h>
#include <setjmp.h>
#include <string.h>

#include "common/image-file/exif.h"

/* clang-format off */
#define FUNCTIONS(X) \
	X(png_create_read_struct) X(png_create_info_struct) X(png_destroy_read_struct) \
	X(png_set_read_fn) X(png_set_user_limits) X(png_set_keep_unknown_chunks) \
	X(png_read_info) X(png_get_image_width) X(png_get_image_height) X(png_get_eXIf_1) \
	X(png_set_expand) X(png_set_scale_16) X(png_set_gray_to_rgb) X(png_set_add_alpha) \
	X(png_set_interlace_handling) X(png_read_update_info) X(png_read_row) X(png_read_end)
/* clang-format on */

struct reader {
	struct {
		FUNCTIONS(LIBRARY_MEMBER)
	} call;
	struct decoding *decoding;
	png_structp png;
	png_infop info;
	size_t offset;
	jmp_buf failure;
};

/* libpng's callbacks get their data from libpng, whose functions only the reader knows. */
static _Thread_local struct reader *current;

static void fail(png_structp png, const char *cause)
{
	problem_set(current->decoding->problem, -EINVAL, "%s is a damaged PNG: %s",
		    current->decoding->name, cause);
	longjmp(current->failure, 1);
}

static void ignore_warning(png_structp png, const char *cause)
{
}

static void read_bytes(png_structp png, png_bytep out, size_t size)
{
	if (size > current->decoding->size - current->offset)
		fail(png, "the file is cut short");
	memcpy(out, current->decoding->bytes + current->offset, size);
	current->offset += size;
}

static void read_pixels(const struct reader *reader)
{
	const struct image_file *image = &reader->decoding->image;
	png_structp png = reader->png;

	reader->call.png_set_expand(png);
	reader->call.png_set_scale_16(png);
	reader->call.png_set_gray_to_rgb(png);
	reader->call.png_set_add_alpha(png, 0xff, PNG_FILLER_AFTER);
	int passes = reader->call.png_set_interlace_handling(png);
	reader->call.png_read_update_info(png, reader->info);
	for (int pass = 0; pass < passes; pass++)
		for (ptrdiff_t y = 0; y < image->height; y++)
			reader->call.png_read_row(png, image->rgba + y * image->width * 4, NULL);
	reader->call.png_read_end(png, reader->info);
}

static int read_file(struct reader *reader)
{
	if (setjmp(reader->failure))
		return -EINVAL;

	png_structp png = reader->call.png_create_read_struct(PNG_LIBPNG_VER_STRING, NULL, fail,
							      ignore_warning);
	reader->png = png;
	reader->info = reader->call.png_create_info_struct(png);
	if (!reader->info)
		return problem_set(reader->decoding->problem, -ENOMEM, "out of memory");
	reader->call.png_set_read_fn(png, NULL, read_bytes);
	reader->call.png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);

	/* Skips comments and colour profiles, which can unpack to gigabytes. */
	reader->call.png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_NEVER, NULL, -1);
	reader->call.png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_AS_DEFAULT,
						 (png_const_bytep) "eXIf", 1);
	reader->call.png_read_info(png, reader->info);

	int error = decoding_allocate(reader->decoding,
				      reader->call.png_get_image_width(png, reader->info),
				      reader->call.png_get_image_height(png, reader->info));
	if (error)
		return error;
	read_pixels(reader);

	png_uint_32 exif_size = 0;
	png_bytep exif = NULL;
	if (reader->call.png_get_eXIf_1(png, reader->info, &exif_size, &exif))
		reader->decoding->orientation = exif_orientation(exif, exif_size);
	return 0;
}

int decode_png(struct decoding *decoding)
{
	static const char *const names[] = {FUNCTIONS(LIBRARY_NAME) NULL};
	struct reader reader = {.decoding = decoding};
	int error = decoding_load_library(decoding, "libpng16.so.16", names, &reader.call);

	if (error)
		return error;
	current = &reader;
	error = read_file(&reader);
	reader.call.png_destroy_read_struct(&reader.png, &reader.info, NULL);
	current = NULL;
	return error;
}

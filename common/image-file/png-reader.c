#include "common/image-file/png-reader.h"

#include <setjmp.h>
#include <string.h>

struct reader {
	const struct libpng *call;
	struct decoding *decoding;
	const uint8_t *bytes; /* that are left */
	size_t size;
	uint8_t *rgba;
	png_structp png;
	png_infop info;
	jmp_buf failure;
};

/* libpng's callbacks get their data from libpng, whose functions only the reader knows. */
static _Thread_local struct reader *current;

int png_reader_load(struct libpng *call, const struct decoding *decoding)
{
	static const char *const names[] = {PNG_FUNCTIONS(LIBRARY_NAME) NULL};
	static const struct library library = {"libpng16.so.16", "libpng16-16", names};

	return library_load(&library, call, decoding->name, decoding->problem);
}

static void fail(png_structp png, const char *cause)
{
	decoding_damaged(current->decoding, cause);
	longjmp(current->failure, 1);
}

static void ignore_warning(png_structp png, const char *cause)
{
}

static void read_bytes(png_structp png, png_bytep out, size_t size)
{
	if (size > current->size)
		fail(png, CUT_SHORT);
	memcpy(out, current->bytes, size);
	current->bytes += size;
	current->size -= size;
}

static int take_profile(const struct reader *reader)
{
	struct decoding *decoding = reader->decoding;
	bool color =
		reader->call->png_get_color_type(reader->png, reader->info) & PNG_COLOR_MASK_COLOR;
	png_bytep icc = NULL;
	png_uint_32 size = 0;

	if (!reader->call->png_get_iCCP(reader->png, reader->info, &(png_charp){0}, &(int){0}, &icc,
					&size))
		return 0;
	return profile_create(icc, size, color ? PROFILE_RGBA : PROFILE_GREY_ALPHA,
			      &decoding->profile, decoding->name, decoding->problem);
}

static int read_pixels(const struct reader *reader)
{
	const struct libpng *call = reader->call;
	png_structp png = reader->png;
	size_t stride = (size_t)call->png_get_image_width(png, reader->info) * 4;
	size_t height = call->png_get_image_height(png, reader->info);
	int result = 0;

	call->png_set_expand(png);
	call->png_set_scale_16(png);
	call->png_set_gray_to_rgb(png);
	call->png_set_add_alpha(png, 0xff, PNG_FILLER_AFTER);
	int passes = call->png_set_interlace_handling(png);
	call->png_read_update_info(png, reader->info);
	for (int pass = 0; pass < passes; pass++) {
		for (size_t y = 0; result == 0 && y < height; y++) {
			call->png_read_row(png,
					   reader->rgba ? reader->rgba + y * stride
							: reader->decoding->row,
					   NULL);
			result = reader->rgba ? 0 : decoding_put_row(reader->decoding);
		}
	}
	return result;
}

static int read_file(struct reader *reader)
{
	const struct libpng *call = reader->call;

	if (setjmp(reader->failure))
		return -EINVAL;
	reader->png =
		call->png_create_read_struct(PNG_LIBPNG_VER_STRING, NULL, fail, ignore_warning);
	reader->info = call->png_create_info_struct(reader->png);
	if (!reader->info)
		return decoding_out_of_memory(reader->decoding);
	call->png_set_read_fn(reader->png, NULL, read_bytes);

	/* Skips comments, which can unpack to gigabytes. libpng limits a profile to 8 MB. */
	call->png_set_keep_unknown_chunks(reader->png, PNG_HANDLE_CHUNK_NEVER, NULL, -1);
	call->png_set_keep_unknown_chunks(reader->png, PNG_HANDLE_CHUNK_AS_DEFAULT,
					  (png_const_bytep) "iCCP", 1);
	call->png_read_info(reader->png, reader->info);

	int error = take_profile(reader);
	return error ? error : read_pixels(reader);
}

int png_reader_read(const struct libpng *call, struct decoding *decoding, const void *bytes,
		    size_t size, uint8_t *rgba)
{
	struct reader reader = {call, decoding, bytes, size, .rgba = rgba};

	current = &reader;

	int result = read_file(&reader);
	call->png_destroy_read_struct(&reader.png, &reader.info, NULL);
	current = NULL;
	return result;
}

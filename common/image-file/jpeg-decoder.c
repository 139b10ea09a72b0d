/* JPEG, through libjpeg. */
#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "common/image-file/decoder.h"
#include "common/image-file/exif.h"

/* These need <stdio.h> before them, and in this order. */
#include <jpeglib.h>

#include <jerror.h>

#if JPEG_LIB_VERSION >= 90
#define LIBRARY "libjpeg.so.9", "libjpeg9"
#elif JPEG_LIB_VERSION >= 80
#define LIBRARY "libjpeg.so.8", "libjpeg-turbo8"
#else
#define LIBRARY "libjpeg.so.62", "libjpeg62-turbo"
#endif

/* A progressive file has about ten, and each costs a pass over the picture however short it is. */
#define SCANS_MAX 100

/* Such a file is also held whole, at two bytes a sample, whatever size it is decoded to. */
#define MEMORY_MIB_MAX 256

#define EXIF_MARKER (JPEG_APP0 + 1)
#define ICC_MARKER (JPEG_APP0 + 2)

/* clang-format off */
#define FUNCTIONS(X) \
	X(jpeg_std_error) X(jpeg_CreateDecompress) X(jpeg_destroy_decompress) X(jpeg_mem_src) \
	X(jpeg_save_markers) X(jpeg_read_header) X(jpeg_start_decompress) X(jpeg_read_scanlines) \
	X(jpeg_read_icc_profile)
/* clang-format on */

struct reader {
	struct jpeg_decompress_struct jpeg; /* first: the callbacks are given its address */
	struct jpeg_error_mgr errors;
	struct jpeg_progress_mgr progress;
	struct {
		FUNCTIONS(LIBRARY_MEMBER)
	} call;
	struct decoding *decoding;
	jmp_buf failure;
};

static void fail_with(struct reader *reader, const char *cause)
{
	decoding_damaged(reader->decoding, cause);
	longjmp(reader->failure, 1);
}

static void fail(j_common_ptr jpeg)
{
	struct reader *reader = (struct reader *)jpeg;
	char cause[JMSG_LENGTH_MAX] = CUT_SHORT;

	if (jpeg->err->msg_code == JERR_NO_BACKING_STORE) {
		problem_set(reader->decoding->problem, -E2BIG,
			    "%s is a progressive JPEG that needs more than %d MiB to decode",
			    reader->decoding->name, MEMORY_MIB_MAX);
		longjmp(reader->failure, 1);
	}
	if (jpeg->err->msg_code != JWRN_JPEG_EOF)
		jpeg->err->format_message(jpeg, cause);
	fail_with(reader, cause);
}

/* libjpeg only warns of lost data, and paints it grey. These warnings lose no pixel. */
static void on_message(j_common_ptr jpeg, int level)
{
	int code = jpeg->err->msg_code;

	if (level < 0 && code != JWRN_EXTRANEOUS_DATA && code != JWRN_JFIF_MAJOR &&
	    code != JWRN_NOT_SEQUENTIAL && code != JWRN_BOGUS_ICC)
		fail(jpeg);
}

static void on_progress(j_common_ptr jpeg)
{
	struct reader *reader = (struct reader *)jpeg;

	if (reader->jpeg.input_scan_number > SCANS_MAX)
		fail_with(reader, "it has too many scans");
}

static int find_orientation(const struct jpeg_decompress_struct *jpeg)
{
	for (jpeg_saved_marker_ptr marker = jpeg->marker_list; marker; marker = marker->next)
		if (marker->data_length >= sizeof(EXIF_PREFIX) &&
		    memcmp(marker->data, EXIF_PREFIX, sizeof(EXIF_PREFIX)) == 0)
			return exif_orientation(marker->data, marker->data_length);
	return 0;
}

static int take_profile(struct reader *reader)
{
	struct decoding *decoding = reader->decoding;
	J_COLOR_SPACE space = reader->jpeg.out_color_space;
	JOCTET *icc = NULL;
	unsigned size = 0;

	if (!reader->call.jpeg_read_icc_profile(&reader->jpeg, &icc, &size))
		return 0;

	int error = profile_create(icc, size,
				   space == JCS_CMYK        ? PROFILE_INVERTED_CMYK
				   : space == JCS_GRAYSCALE ? PROFILE_GREY_ALPHA
							    : PROFILE_RGBA,
				   &decoding->profile, decoding->name, decoding->problem);
	free(icc);
	return error;
}

/* In place, from the right, since a pixel never shrinks. CMYK is stored inverted. */
static void widen_row(uint8_t *row, ptrdiff_t width, int components)
{
	for (ptrdiff_t x = width - 1; x >= 0; x--) {
		const uint8_t *in = row + x * components;
		int light = components == 4 ? in[3] : 255;
		uint8_t pixel[4] = {[3] = 255};

		for (int i = 0; i < 3; i++)
			pixel[i] = (uint8_t)((in[components == 1 ? 0 : i] * light + 127) / 255);
		memcpy(row + x * 4, pixel, sizeof(pixel));
	}
}

/* libjpeg can halve a picture up to three times, for less work than decoding it whole. */
static int read_pixels(struct reader *reader)
{
	struct jpeg_decompress_struct *jpeg = &reader->jpeg;
	struct decoding *decoding = reader->decoding;
	const struct image_file *image = &decoding->frame.image;

	jpeg->scale_num = jpeg->scale_denom = 1;
	while (jpeg->scale_denom < 8 &&
	       jpeg->image_width / jpeg->scale_denom / 2 >= (unsigned)image->width &&
	       jpeg->image_height / jpeg->scale_denom / 2 >= (unsigned)image->height)
		jpeg->scale_denom *= 2;
	reader->call.jpeg_start_decompress(jpeg);

	int result = decoding_begin(decoding, (int)jpeg->output_width, (int)jpeg->output_height);
	while (result == 0 && jpeg->output_scanline < jpeg->output_height) {
		reader->call.jpeg_read_scanlines(jpeg, &decoding->row, 1);
		if (jpeg->out_color_space != JCS_CMYK || !decoding->profile)
			widen_row(decoding->row, decoding->shrinker.width, jpeg->output_components);
		result = decoding_put_row(decoding);
	}
	return result;
}

static int read_file(struct reader *reader)
{
	struct jpeg_decompress_struct *jpeg = &reader->jpeg;
	struct decoding *decoding = reader->decoding;

	if (setjmp(reader->failure))
		return decoding->problem->error;
	reader->call.jpeg_CreateDecompress(jpeg, JPEG_LIB_VERSION, sizeof(*jpeg));
	jpeg->mem->max_memory_to_use = MEMORY_MIB_MAX << 20;
	jpeg->progress = &reader->progress;
	reader->call.jpeg_mem_src(jpeg, decoding->bytes, decoding->size);
	reader->call.jpeg_save_markers(jpeg, EXIF_MARKER, 0xffff);
	reader->call.jpeg_save_markers(jpeg, ICC_MARKER, 0xffff);
	reader->call.jpeg_read_header(jpeg, TRUE);
	if (jpeg->out_color_space == JCS_UNKNOWN)
		fail_with(reader, "its colours are neither grey, RGB nor CMYK");
	decoding->orientation = find_orientation(jpeg);

	int error = decoding_plan(decoding, jpeg->image_width, jpeg->image_height);
	if (!error)
		error = take_profile(reader);
	return error ? error : read_pixels(reader);
}

int decode_jpeg(struct decoding *decoding)
{
	static const char *const names[] = {FUNCTIONS(LIBRARY_NAME) NULL};
	static const struct library library = {LIBRARY, names};
	struct reader reader = {.decoding = decoding, .progress.progress_monitor = on_progress};
	int error = library_load(&library, &reader.call, decoding->name, decoding->problem);

	if (error)
		return error;
	reader.jpeg.err = reader.call.jpeg_std_error(&reader.errors);
	reader.errors.error_exit = fail;
	reader.errors.emit_message = on_message;
	error = read_file(&reader);
	reader.call.jpeg_destroy_decompress(&reader.jpeg);
	return error;
}

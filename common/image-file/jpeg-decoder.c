/* JPEG, through libjpeg. */
#include "common/image-file/jpeg-decoder.h"

#include <setjmp.h>
#include <stdio.h>
#include <string.h>

#include "common/image-file/exif.h"

/* These need <stdio.h> before them, and in this order. */
#include <jpeglib.h>

#include <jerror.h>

#if JPEG_LIB_VERSION >= 90
#define SONAME "libjpeg.so.9"
#elif JPEG_LIB_VERSION >= 80
#define SONAME "libjpeg.so.8"
#else
#define SONAME "libjpeg.so.62"
#endif

/* A progressive file has about ten, and each costs a pass over the picture however short it is. */
#define SCANS_MAX 100

#define EXIF_MARKER (JPEG_APP0 + 1)
#define EXIF_HEADER "Exif\0"

/* clang-format off */
#define FUNCTIONS(X) \
	X(jpeg_std_error) X(jpeg_CreateDecompress) X(jpeg_destroy_decompress) X(jpeg_mem_src) \
	X(jpeg_save_markers) X(jpeg_read_header) X(jpeg_start_decompress) X(jpeg_read_scanlines)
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
	problem_set(reader->decoding->problem, -EINVAL, "%s is a damaged JPEG: %s",
		    reader->decoding->name, cause);
	longjmp(reader->failure, 1);
}

static void fail(j_common_ptr jpeg)
{
	char cause[JMSG_LENGTH_MAX] = "the file is cut short";

	if (jpeg->err->msg_code != JWRN_JPEG_EOF)
		jpeg->err->format_message(jpeg, cause);
	fail_with((struct reader *)jpeg, cause);
}

/* libjpeg only warns of lost data, and paints it grey. These three warnings lose no pixel. */
static void on_message(j_common_ptr jpeg, int level)
{
	int code = jpeg->err->msg_code;

	if (level < 0 && code != JWRN_EXTRANEOUS_DATA && code != JWRN_JFIF_MAJOR &&
	    code != JWRN_NOT_SEQUENTIAL)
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
		if (marker->data_length >= sizeof(EXIF_HEADER) &&
		    memcmp(marker->data, EXIF_HEADER, sizeof(EXIF_HEADER)) == 0)
			return exif_orientation(marker->data + sizeof(EXIF_HEADER),
						marker->data_length - sizeof(EXIF_HEADER));
	return 0;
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

static int read_file(struct reader *reader)
{
	struct jpeg_decompress_struct *jpeg = &reader->jpeg;
	struct decoding *decoding = reader->decoding;

	if (setjmp(reader->failure))
		return -EINVAL;
	reader->call.jpeg_CreateDecompress(jpeg, JPEG_LIB_VERSION, sizeof(*jpeg));
	jpeg->progress = &reader->progress;
	reader->call.jpeg_mem_src(jpeg, decoding->bytes, decoding->size);
	reader->call.jpeg_save_markers(jpeg, EXIF_MARKER, 0xffff);
	reader->call.jpeg_read_header(jpeg, TRUE);
	if (jpeg->out_color_space == JCS_UNKNOWN)
		fail_with(reader, "its colours are neither grey, RGB nor CMYK");

	int error = decoding_allocate(decoding, jpeg->image_width, jpeg->image_height);
	if (error)
		return error;
	decoding->orientation = find_orientation(jpeg);
	reader->call.jpeg_start_decompress(jpeg);
	for (ptrdiff_t y = 0; y < decoding->image.height; y++) {
		uint8_t *row = decoding->image.rgba + y * decoding->image.width * 4;

		reader->call.jpeg_read_scanlines(jpeg, &row, 1);
		widen_row(row, decoding->image.width, jpeg->output_components);
	}
	return 0;
}

int decode_jpeg(struct decoding *decoding)
{
	static const char *const names[] = {FUNCTIONS(LIBRARY_NAME) NULL};
	struct reader reader = {.decoding = decoding, .progress.progress_monitor = on_progress};
	int error = decoding_load_library(decoding, SONAME, names, &reader.call);

	if (error)
		return error;
	reader.jpeg.err = reader.call.jpeg_std_error(&reader.errors);
	reader.errors.error_exit = fail;
	reader.errors.emit_message = on_message;
	error = read_file(&reader);
	reader.call.jpeg_destroy_decompress(&reader.jpeg);
	return error;
}

/*
 * GIF, through giflib. The file is walked twice: first without unpacking any pixels, to count its
 * frames and find its size, and then to decode them.
 */
#include <gif_lib.h>
#include <string.h>
#include <sys/param.h>

#include "common/image-file/compositor.h"

/* clang-format off */
#define FUNCTIONS(X) \
	X(DGifOpen) X(DGifCloseFile) X(DGifGetRecordType) X(DGifGetImageDesc) X(DGifGetLine) \
	X(DGifGetCodeNext) X(DGifGetExtension) X(DGifGetExtensionNext) X(DGifExtensionToGCB) \
	X(GifErrorString)
/* clang-format on */

#define LOOP_APPLICATION "\x0bNETSCAPE2.0"

struct reader {
	struct {
		FUNCTIONS(LIBRARY_MEMBER)
	} call;
	struct decoding *decoding;
	GifFileType *gif;
	size_t offset;
	GraphicsControlBlock control; /* of the next image */
	int width;                    /* holds every image, as the header's size may not */
	int height;
	bool transparent; /* the first image has a transparent colour */
	struct compositor compositor;
};

static const GraphicsControlBlock no_control = {.TransparentColor = NO_TRANSPARENT_COLOR};

static int read_bytes(GifFileType *gif, GifByteType *out, int wanted)
{
	struct reader *reader = gif->UserData;
	size_t size = MIN((size_t)wanted, reader->decoding->size - reader->offset);

	memcpy(out, reader->decoding->bytes + reader->offset, size);
	reader->offset += size;
	return (int)size;
}

static int fail(const struct reader *reader, int code)
{
	const char *cause = reader->call.GifErrorString(code);

	return decoding_damaged(reader->decoding, reader->offset == reader->decoding->size || !cause
							  ? CUT_SHORT
							  : cause);
}

static int read_extension(struct reader *reader)
{
	GifByteType *block = NULL; /* its length, and then its bytes */
	int code = 0;
	int read = reader->call.DGifGetExtension(reader->gif, &code, &block);
	bool loops = read && block && code == APPLICATION_EXT_FUNC_CODE &&
		     memcmp(block, LOOP_APPLICATION, strlen(LOOP_APPLICATION)) == 0;

	if (read && block && code == GRAPHICS_EXT_FUNC_CODE)
		reader->call.DGifExtensionToGCB(block[0], block + 1, &reader->control);
	while (read && block) {
		/* The file counts the repeats after the first play. */
		if (loops && block[0] >= 3 && block[1] == 1) {
			int repeats = block[2] | block[3] << 8;

			reader->decoding->frame.plays = repeats ? repeats + 1 : 0;
		}
		read = reader->call.DGifGetExtensionNext(reader->gif, &block);
	}
	return read ? 0 : fail(reader, reader->gif->Error);
}

static int skip_pixels(struct reader *reader)
{
	GifByteType *block;

	do {
		if (!reader->call.DGifGetCodeNext(reader->gif, &block))
			return fail(reader, reader->gif->Error);
	} while (block);
	return 0;
}

static int measure_image(struct reader *reader)
{
	const GifImageDesc *image = &reader->gif->Image;

	reader->width = MAX(reader->width, MAX(reader->gif->SWidth, image->Left + image->Width));
	reader->height = MAX(reader->height, MAX(reader->gif->SHeight, image->Top + image->Height));
	if (reader->decoding->frame.count++ == 0)
		reader->transparent = reader->control.TransparentColor != NO_TRANSPARENT_COLOR;
	return skip_pixels(reader);
}

/* An index that is not in the palette is black. */
static void look_up(const ColorMapObject *palette, int index, uint8_t rgba[4])
{
	GifColorType color =
		palette && index < palette->ColorCount ? palette->Colors[index] : (GifColorType){0};

	memcpy(rgba, (uint8_t[]){color.Red, color.Green, color.Blue, 255}, 4);
}

static int read_pixels(struct reader *reader)
{
	static const struct {
		int first;
		int step;
	} passes[] = {{0, 1}, {0, 8}, {4, 8}, {2, 4}, {1, 2}};
	const GifImageDesc *image = &reader->gif->Image;
	uint8_t *indices = reader->decoding->row;
	uint8_t colors[256][4] = {0};

	for (int i = 0; i < 256; i++)
		if (i != reader->control.TransparentColor)
			look_up(image->ColorMap ? image->ColorMap : reader->gif->SColorMap, i,
				colors[i]);
	for (int pass = image->Interlace; pass < (image->Interlace ? 5 : 1); pass++) {
		for (ptrdiff_t y = passes[pass].first; y < image->Height; y += passes[pass].step) {
			uint8_t *row = reader->compositor.patch_rgba + y * image->Width * 4;

			if (!reader->call.DGifGetLine(reader->gif, indices, image->Width))
				return fail(reader, reader->gif->Error);
			for (ptrdiff_t x = 0; x < image->Width; x++)
				memcpy(row + 4 * x, colors[indices[x]], 4);
		}
	}
	return 0;
}

static int decode_image(struct reader *reader)
{
	const GifImageDesc *image = &reader->gif->Image;
	const GraphicsControlBlock *control = &reader->control;
	struct patch patch = {
		image->Left,
		image->Top,
		image->Width,
		image->Height,
		.blend = true,
		.disposal = control->DisposalMode == DISPOSE_BACKGROUND ? DISPOSAL_CLEAR
			    : control->DisposalMode == DISPOSE_PREVIOUS ? DISPOSAL_RESTORE
									: DISPOSAL_KEEP,
		.delay_ms = control->DelayTime * 10,
	};
	int error = image->Width && image->Height ? read_pixels(reader) : skip_pixels(reader);

	if (!reader->transparent && control->TransparentColor == NO_TRANSPARENT_COLOR)
		look_up(reader->gif->SColorMap ? reader->gif->SColorMap : image->ColorMap,
			reader->gif->SBackGroundColor, patch.background);
	return error ? error : compositor_put(&reader->compositor, &patch);
}

/* Many files end after their last image, without the trailer. */
static int read_records(struct reader *reader, int (*take_image)(struct reader *reader))
{
	int result = 0;

	for (bool may_end = false; result == 0;) {
		GifRecordType type;

		if (may_end && reader->offset == reader->decoding->size)
			break;
		if (!reader->call.DGifGetRecordType(reader->gif, &type) ||
		    (type == IMAGE_DESC_RECORD_TYPE && !reader->call.DGifGetImageDesc(reader->gif)))
			return fail(reader, reader->gif->Error);
		if (type == TERMINATE_RECORD_TYPE)
			break;
		may_end = type == IMAGE_DESC_RECORD_TYPE;
		result = may_end ? take_image(reader) : read_extension(reader);
		if (may_end)
			reader->control = no_control;
		if (reader->decoding->frame.count > IMAGE_FILE_FRAMES_MAX)
			break;
	}
	return result;
}

static int walk(struct reader *reader, int (*take_image)(struct reader *reader))
{
	int code = 0;

	reader->offset = 0;
	reader->control = no_control;
	reader->gif = reader->call.DGifOpen(reader, read_bytes, &code);
	if (!reader->gif)
		return fail(reader, code);

	int result = read_records(reader, take_image);
	reader->call.DGifCloseFile(reader->gif, NULL);
	return result;
}

int decode_gif(struct decoding *decoding)
{
	static const char *const names[] = {FUNCTIONS(LIBRARY_NAME) NULL};
	static const struct library library = {"libgif.so.7", "libgif7", names};
	struct reader reader = {.decoding = decoding};
	int result = library_load(&library, &reader.call, decoding->name, decoding->problem);

	decoding->frame.count = 0;
	decoding->frame.plays = 1;
	if (result == 0)
		result = walk(&reader, measure_image);
	if (result == 0)
		result = compositor_init(&reader.compositor, decoding, (uint32_t)reader.width,
					 (uint32_t)reader.height);
	if (result == 0)
		result = walk(&reader, decode_image);
	compositor_finish(&reader.compositor);
	return result;
}

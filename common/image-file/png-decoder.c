/*
 * PNG and APNG. Debian's libpng knows no APNG, so each frame is cut out here as a PNG of its own.
 * Every chunk is checked first, so that a damaged file is refused before any frame is delivered.
 */
#include <endian.h>
#include <sys/param.h>

#include "common/buffer.h"
#include "common/image-file/compositor.h"
#include "common/image-file/exif.h"
#include "common/image-file/png-reader.h"

enum {
	SIGNATURE_BYTES = 8,
	CHUNK_FRAME_BYTES = 12, /* a length and a type before the data, and a CRC after */
	HEADER_BYTES = 13,
	INTERLACE_OFFSET = 12,
	ANIMATION_CONTROL_BYTES = 8,
	FRAME_CONTROL_BYTES = 26,
	SEQUENCE_BYTES = 4,
	PALETTE_BYTES_MAX = 768,
};

struct chunk {
	const uint8_t *data; /* NULL for none */
	uint32_t length;
};

struct file {
	struct libpng call;
	struct decoding *decoding;
	struct chunk header;
	struct chunk palette;
	struct chunk transparency;
	struct chunk profile;
	struct chunk animation;
	uint32_t width;
	uint32_t height;
	bool interlaced;
	struct compositor compositor;
	struct buffer frame; /* as a PNG */
};

static uint32_t number_at(const uint8_t *bytes)
{
	uint32_t number;

	memcpy(&number, bytes, sizeof(number));
	return be32toh(number);
}

static bool is(struct chunk chunk, const char *type)
{
	return chunk.data && memcmp(chunk.data - 4, type, 4) == 0;
}

/* The first chunk follows none. The result is none if the file ends before the chunk does. */
static struct chunk next_chunk(const struct decoding *decoding, struct chunk chunk)
{
	size_t at = chunk.data ? (size_t)(chunk.data - decoding->bytes) + chunk.length + 4
			       : SIGNATURE_BYTES;

	if (decoding->size < at + CHUNK_FRAME_BYTES ||
	    number_at(decoding->bytes + at) > decoding->size - at - CHUNK_FRAME_BYTES)
		return (struct chunk){0};
	return (struct chunk){decoding->bytes + at + 8, number_at(decoding->bytes + at)};
}

static uint32_t checksum(const struct file *file, struct chunk chunk)
{
	return (uint32_t)file->call.crc32(0, chunk.data - 4, chunk.length + 4);
}

/* As libpng does, it lets damage pass in a chunk that no pixel depends on. */
static bool is_damaged(const struct file *file, struct chunk chunk)
{
	bool critical = !(chunk.data[-4] & 0x20);

	if ((is(chunk, "acTL") && chunk.length != ANIMATION_CONTROL_BYTES) ||
	    (is(chunk, "fcTL") && chunk.length != FRAME_CONTROL_BYTES) ||
	    (is(chunk, "fdAT") && chunk.length < SEQUENCE_BYTES))
		return true;
	return (critical || is(chunk, "acTL") || is(chunk, "fcTL") || is(chunk, "fdAT")) &&
	       checksum(file, chunk) != number_at(chunk.data + chunk.length);
}

static int scan_chunks(struct file *file)
{
	struct decoding *decoding = file->decoding;
	struct chunk chunk = file->header = next_chunk(decoding, (struct chunk){0});
	int frames = 0;

	if (chunk.data && (!is(chunk, "IHDR") || chunk.length != HEADER_BYTES))
		return decoding_damaged(decoding, "it has no header");
	for (; chunk.data && !is(chunk, "IEND"); chunk = next_chunk(decoding, chunk)) {
		if (is_damaged(file, chunk))
			return decoding_damaged(decoding,
						"a chunk has the wrong checksum or length");
		if (is(chunk, "PLTE") && chunk.length <= PALETTE_BYTES_MAX)
			file->palette = chunk;
		if (is(chunk, "tRNS") && chunk.length <= PALETTE_BYTES_MAX)
			file->transparency = chunk;
		if (is(chunk, "iCCP"))
			file->profile = chunk;
		if (is(chunk, "acTL"))
			file->animation = chunk;
		if (is(chunk, "eXIf"))
			decoding->orientation = exif_orientation(chunk.data, chunk.length);
		frames += is(chunk, "fcTL");
	}
	if (!chunk.data)
		return decoding_damaged(decoding, CUT_SHORT);
	file->width = number_at(file->header.data);
	file->height = number_at(file->header.data + 4);
	file->interlaced = file->header.data[INTERLACE_OFFSET];
	if (!file->animation.data)
		return 0;
	decoding->frame.count = frames;
	decoding->frame.plays = (int)MIN(number_at(file->animation.data + 4), UINT16_MAX);
	return number_at(file->animation.data) == (uint32_t)frames
		       ? 0
		       : decoding_damaged(decoding, "it has not as many frames as it says");
}

static void append_chunk(struct file *file, const char *type, struct chunk chunk)
{
	uint32_t length = htobe32(chunk.length);
	uint8_t *out = chunk.data ? (uint8_t *)buffer_extend(&file->frame,
							     chunk.length + CHUNK_FRAME_BYTES)
				  : NULL;

	if (!out)
		return;
	memcpy(out, &length, 4);
	memcpy(out + 4, type, 4);
	chunk.data = memcpy(out + 8, chunk.data, chunk.length);

	uint32_t crc = htobe32(checksum(file, chunk));
	memcpy(out + 8 + chunk.length, &crc, 4);
}

/* A frame's pixels are in the chunks from its control chunk to the next. */
static void cut_out_frame(struct file *file, struct chunk control)
{
	uint8_t header[HEADER_BYTES];

	memcpy(header, file->header.data, HEADER_BYTES);
	memcpy(header, control.data + SEQUENCE_BYTES, 8);
	buffer_truncate(&file->frame, 0);
	buffer_append(&file->frame, file->decoding->bytes, SIGNATURE_BYTES);
	append_chunk(file, "IHDR", (struct chunk){header, HEADER_BYTES});
	if (file->decoding->frame.index == 0)
		append_chunk(file, "iCCP", file->profile);
	append_chunk(file, "PLTE", file->palette);
	append_chunk(file, "tRNS", file->transparency);
	for (struct chunk chunk = next_chunk(file->decoding, control);
	     !is(chunk, "fcTL") && !is(chunk, "IEND"); chunk = next_chunk(file->decoding, chunk)) {
		uint32_t skipped = is(chunk, "fdAT") ? SEQUENCE_BYTES : 0;

		if (skipped || is(chunk, "IDAT"))
			append_chunk(file, "IDAT",
				     (struct chunk){chunk.data + skipped, chunk.length - skipped});
	}
	append_chunk(file, "IEND", (struct chunk){header, 0});
}

static int read_frame(struct file *file, struct chunk control)
{
	const uint8_t *fields = control.data + SEQUENCE_BYTES;
	int64_t width = number_at(fields);
	int64_t height = number_at(fields + 4);
	int64_t left = number_at(fields + 8);
	int64_t top = number_at(fields + 12);
	uint32_t numerator = number_at(fields + 16) >> 16;
	uint32_t denominator = number_at(fields + 16) & 0xffff;

	if (left + width > file->width || top + height > file->height ||
	    fields[20] > DISPOSAL_RESTORE)
		return decoding_damaged(file->decoding, "a frame's control chunk is not valid");
	cut_out_frame(file, control);
	if (file->frame.failed)
		return decoding_out_of_memory(file->decoding);

	struct patch patch = {
		(int)left,
		(int)top,
		(int)width,
		(int)height,
		.disposal = (enum disposal)fields[20],
		.blend = fields[21] != 0,
		.delay_ms = 1000.0 * numerator / (denominator ? denominator : 100),
	};
	int error = png_reader_read(&file->call, file->decoding, file->frame.data,
				    file->frame.length, file->compositor.patch_rgba);
	return error ? error : compositor_put(&file->compositor, &patch);
}

static int read_animation(struct file *file)
{
	int result = compositor_init(&file->compositor, file->decoding, file->width, file->height);

	for (struct chunk chunk = file->header; result == 0 && !is(chunk, "IEND");
	     chunk = next_chunk(file->decoding, chunk))
		if (is(chunk, "fcTL"))
			result = read_frame(file, chunk);
	return result;
}

/* Its rows are not complete until the last pass. */
static int read_interlaced(struct file *file)
{
	struct decoding *decoding = file->decoding;
	int error = compositor_init(&file->compositor, decoding, file->width, file->height);

	if (!error)
		error = png_reader_read(&file->call, decoding, decoding->bytes, decoding->size,
					file->compositor.canvas.rgba);
	return error ? error : decoding_put_frame(decoding, file->compositor.canvas.rgba, 0);
}

static int read_still(struct file *file)
{
	struct decoding *decoding = file->decoding;
	int error = decoding_plan(decoding, file->width, file->height);

	if (!error)
		error = decoding_begin(decoding, (int)file->width, (int)file->height);
	return error ? error
		     : png_reader_read(&file->call, decoding, decoding->bytes, decoding->size,
				       NULL);
}

int decode_png(struct decoding *decoding)
{
	struct file file = {.decoding = decoding};
	int result = png_reader_load(&file.call, decoding);

	if (result == 0)
		result = scan_chunks(&file);
	if (result == 0)
		result = file.animation.data ? read_animation(&file)
			 : file.interlaced   ? read_interlaced(&file)
					     : read_still(&file);
	compositor_finish(&file.compositor);
	buffer_finish(&file.frame);
	return result;
}

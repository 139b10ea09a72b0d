/* A frame holds only the box that changed; one that changes nothing lengthens the one before. */
#include "client/ctl/record/apng.h"

#include <arpa/inet.h>
#include <string.h>
#include <zlib.h>

enum {
	CHUNK_HEAD_BYTES = 8, /* its length and its type */
	ANIMATION_CONTROL_BYTES = 8,
	CONTROL_BYTES = 26,
	CONTROL_DELAY_OFFSET = 20,
	FILTER_NONE = 0,
	BLEND_OVER = 1,
	COLOR_RGBA = 6,
};

struct box {
	int left;
	int top;
	int right; /* this and the next are just outside it */
	int bottom;
};

static void append_u32(struct buffer *buffer, uint32_t number)
{
	uint32_t big_endian = htonl(number);

	buffer_append(buffer, &big_endian, sizeof(big_endian));
}

static size_t begin_chunk(struct buffer *file, const char *type)
{
	size_t start = file->length;

	append_u32(file, 0);
	buffer_append_text(file, type);
	return start;
}

static void seal_chunk(char *chunk, size_t length)
{
	uint32_t size = htonl((uint32_t)length);
	uint32_t check = htonl((uint32_t)crc32(0, (const Bytef *)chunk + 4, (uInt)length + 4));

	memcpy(chunk, &size, sizeof(size));
	memcpy(chunk + CHUNK_HEAD_BYTES + length, &check, sizeof(check));
}

static void end_chunk(struct buffer *file, size_t start)
{
	append_u32(file, 0);
	if (!file->failed)
		seal_chunk(file->data + start, file->length - start - CHUNK_HEAD_BYTES - 4);
}

static void append_chunk(struct buffer *file, const char *type, const void *bytes, size_t size)
{
	size_t start = begin_chunk(file, type);

	buffer_append(file, bytes, size);
	end_chunk(file, start);
}

void apng_begin(struct apng *apng, int width, int height, int fps)
{
	static const uint8_t format[] = {8, COLOR_RGBA, 0, 0, 0};
	static const uint8_t zeroes[ANIMATION_CONTROL_BYTES];
	struct buffer *file = &apng->file;

	*apng = (struct apng){.width = width, .height = height, .fps = fps};
	buffer_append_text(file, "\x89PNG\r\n\x1a\n");
	size_t header = begin_chunk(file, "IHDR");
	append_u32(file, (uint32_t)apng->width);
	append_u32(file, (uint32_t)apng->height);
	buffer_append(file, format, sizeof(format));
	end_chunk(file, header);

	/* It loops for ever; the number of frames is filled in at the end. */
	apng->animation_control = file->length;
	append_chunk(file, "acTL", zeroes, sizeof(zeroes));
}

static struct box changed_box(const struct apng *apng, const uint8_t *changes)
{
	struct box box = {apng->width, apng->height, 0, 0};

	for (int y = 0; y < apng->height; y++) {
		for (int x = 0; x < apng->width; x++, changes += 4) {
			if (changes[3] == 0)
				continue;
			box.left = x < box.left ? x : box.left;
			box.top = y < box.top ? y : box.top;
			box.right = x >= box.right ? x + 1 : box.right;
			box.bottom = y + 1;
		}
	}
	return box;
}

static void append_control(struct apng *apng, struct box box)
{
	const uint8_t timing[] = {0, 1, 0, (uint8_t)apng->fps, 0, BLEND_OVER};
	struct buffer *file = &apng->file;

	apng->frame_control = begin_chunk(file, "fcTL");
	append_u32(file, apng->sequence++);
	append_u32(file, (uint32_t)(box.right - box.left));
	append_u32(file, (uint32_t)(box.bottom - box.top));
	append_u32(file, (uint32_t)box.left);
	append_u32(file, (uint32_t)box.top);
	buffer_append(file, timing, sizeof(timing));
	end_chunk(file, apng->frame_control);
}

/* Returns false if the delay can grow no further. */
static bool lengthen_last_frame(struct apng *apng)
{
	char *chunk = apng->file.data + apng->frame_control;
	uint16_t delay = 0;

	memcpy(&delay, chunk + CHUNK_HEAD_BYTES + CONTROL_DELAY_OFFSET, sizeof(delay));
	if (ntohs(delay) == UINT16_MAX)
		return false;
	delay = htons((uint16_t)(ntohs(delay) + 1));
	memcpy(chunk + CHUNK_HEAD_BYTES + CONTROL_DELAY_OFFSET, &delay, sizeof(delay));
	seal_chunk(chunk, CONTROL_BYTES);
	return true;
}

static void append_pixels(struct apng *apng, const uint8_t *changes, struct box box)
{
	struct buffer *file = &apng->file;
	struct buffer rows = {0};
	size_t start = begin_chunk(file, apng->frames ? "fdAT" : "IDAT");

	if (apng->frames++)
		append_u32(file, apng->sequence++);
	for (int y = box.top; y < box.bottom; y++) {
		buffer_append(&rows, &(uint8_t){FILTER_NONE}, 1);
		buffer_append(&rows,
			      changes + 4 * ((size_t)y * (size_t)apng->width + (size_t)box.left),
			      4 * (size_t)(box.right - box.left));
	}

	uLongf size = compressBound(rows.length);
	Bytef *room = (Bytef *)buffer_reserve(file, size);
	if (room && !rows.failed && compress(room, &size, (Bytef *)rows.data, rows.length) == Z_OK)
		buffer_grow(file, size);
	else
		file->failed = true;
	end_chunk(file, start);
	buffer_finish(&rows);
}

void apng_add(struct apng *apng, const uint8_t *changes)
{
	struct box box = changed_box(apng, changes);

	if (apng->file.failed || (box.right == 0 && lengthen_last_frame(apng)))
		return;
	if (box.right == 0)
		box = (struct box){0, 0, 1, 1};
	append_control(apng, box);
	append_pixels(apng, changes, box);
}

void apng_end(struct apng *apng)
{
	uint32_t frames = htonl(apng->frames);

	append_chunk(&apng->file, "IEND", "", 0);
	if (apng->file.failed)
		return;

	char *chunk = apng->file.data + apng->animation_control;
	memcpy(chunk + CHUNK_HEAD_BYTES, &frames, sizeof(frames));
	seal_chunk(chunk, ANIMATION_CONTROL_BYTES);
}

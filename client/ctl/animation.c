/*
 * libpng writes no APNG, so the chunks are made here. To keep the file small a frame holds only the
 * box that changed, with the unchanged pixels in it clear, and a frame that changes nothing only
 * lengthens the one before. Nothing is lost.
 */
#include "client/ctl/animation.h"

#include <arpa/inet.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

#include "client/ctl/file.h"

enum {
	CHUNK_HEAD_BYTES = 8, /* its length and its type */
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

static void compose(struct picture *out, const struct picture *below, const struct picture *above)
{
	for (size_t at = 0; at < picture_bytes(out); at += 4) {
		unsigned alpha = above->rgba[at + 3];
		for (size_t i = at; i < at + 3; i++)
			out->rgba[i] = (uint8_t)((above->rgba[i] * alpha +
						  below->rgba[i] * (255 - alpha) + 127) /
						 255);
		out->rgba[at + 3] = 255;
	}
}

static bool has_changed(const struct animation *animation, int x, int y)
{
	return memcmp(picture_pixel(&animation->shown, x, y), picture_pixel(&animation->next, x, y),
		      4) != 0;
}

static struct box changed_box(const struct animation *animation)
{
	struct box box = {animation->next.width, animation->next.height, 0, 0};

	for (int y = 0; y < animation->next.height; y++) {
		for (int x = 0; x < animation->next.width; x++) {
			if (!has_changed(animation, x, y))
				continue;
			box.left = x < box.left ? x : box.left;
			box.top = y < box.top ? y : box.top;
			box.right = x >= box.right ? x + 1 : box.right;
			box.bottom = y + 1;
		}
	}
	return box;
}

static void append_control(struct animation *animation, struct box box)
{
	const uint8_t timing[] = {0, 1, 0, (uint8_t)animation->fps, 0, BLEND_OVER};
	struct buffer *chunks = &animation->chunks;

	animation->last_control = begin_chunk(chunks, "fcTL");
	append_u32(chunks, animation->sequence++);
	append_u32(chunks, (uint32_t)(box.right - box.left));
	append_u32(chunks, (uint32_t)(box.bottom - box.top));
	append_u32(chunks, (uint32_t)box.left);
	append_u32(chunks, (uint32_t)box.top);
	buffer_append(chunks, timing, sizeof(timing));
	end_chunk(chunks, animation->last_control);
}

/* Returns false if the delay can grow no further. */
static bool lengthen_last_frame(struct animation *animation)
{
	char *chunk = animation->chunks.data + animation->last_control;
	uint16_t delay = 0;

	memcpy(&delay, chunk + CHUNK_HEAD_BYTES + CONTROL_DELAY_OFFSET, sizeof(delay));
	if (ntohs(delay) == UINT16_MAX)
		return false;
	delay = htons((uint16_t)(ntohs(delay) + 1));
	memcpy(chunk + CHUNK_HEAD_BYTES + CONTROL_DELAY_OFFSET, &delay, sizeof(delay));
	seal_chunk(chunk, CONTROL_BYTES);
	return true;
}

static void append_rows(const struct animation *animation, struct box box, struct buffer *rows)
{
	size_t row_bytes = 1 + 4 * (size_t)(box.right - box.left);

	for (int y = box.top; y < box.bottom; y++) {
		char *row = buffer_reserve(rows, row_bytes);
		if (!row)
			return;
		memset(row, 0, row_bytes);
		*row++ = FILTER_NONE;
		for (int x = box.left; x < box.right; x++, row += 4)
			if (has_changed(animation, x, y))
				memcpy(row, picture_pixel(&animation->next, x, y), 4);
		buffer_grow(rows, row_bytes);
	}
}

static void append_pixels(struct animation *animation, struct box box)
{
	struct buffer *chunks = &animation->chunks;
	struct buffer rows = {0};
	size_t start = begin_chunk(chunks, animation->frames ? "fdAT" : "IDAT");

	if (animation->frames++)
		append_u32(chunks, animation->sequence++);
	append_rows(animation, box, &rows);

	uLongf size = compressBound(rows.length);
	Bytef *room = (Bytef *)buffer_reserve(chunks, size);
	if (room && !rows.failed && compress(room, &size, (Bytef *)rows.data, rows.length) == Z_OK)
		buffer_grow(chunks, size);
	else
		chunks->failed = true;
	end_chunk(chunks, start);
	buffer_finish(&rows);
}

static bool allocate(struct picture *picture, const struct picture *like)
{
	*picture = (struct picture){like->width, like->height, calloc(picture_bytes(like), 1)};
	return picture->rgba != NULL;
}

static bool start(struct animation *animation, const struct picture *overlay)
{
	if (!allocate(&animation->backdrop, overlay) || !allocate(&animation->shown, overlay) ||
	    !allocate(&animation->next, overlay))
		return false;
	backdrop_paint(&animation->backdrop);
	return true;
}

int animation_add(struct animation *animation, const struct picture *overlay)
{
	if (animation->frames == 0 && !start(animation, overlay))
		return complain_of_memory();
	if (overlay->width != animation->shown.width || overlay->height != animation->shown.height)
		return complain(STATUS_INVALID, "a picture is %dx%d, but the first was %dx%d",
				overlay->width, overlay->height, animation->shown.width,
				animation->shown.height);

	compose(&animation->next, &animation->backdrop, overlay);
	struct box box = changed_box(animation);
	if (box.right == 0 && lengthen_last_frame(animation))
		return STATUS_DONE;
	if (box.right == 0)
		box = (struct box){0, 0, 1, 1};
	append_control(animation, box);
	append_pixels(animation, box);

	struct picture spare = animation->shown;
	animation->shown = animation->next;
	animation->next = spare;
	return animation->chunks.failed ? complain_of_memory() : STATUS_DONE;
}

int animation_save(const struct animation *animation, const char *path)
{
	static const uint8_t format[] = {8, COLOR_RGBA, 0, 0, 0};
	struct buffer file = {0};

	if (animation->frames == 0)
		return complain(STATUS_INVALID, "there were no pictures to record");
	buffer_append_text(&file, "\x89PNG\r\n\x1a\n");

	size_t chunk = begin_chunk(&file, "IHDR");
	append_u32(&file, (uint32_t)animation->shown.width);
	append_u32(&file, (uint32_t)animation->shown.height);
	buffer_append(&file, format, sizeof(format));
	end_chunk(&file, chunk);

	chunk = begin_chunk(&file, "acTL");
	append_u32(&file, animation->frames);
	append_u32(&file, 0); /* it loops for ever */
	end_chunk(&file, chunk);

	buffer_append(&file, animation->chunks.data, animation->chunks.length);
	end_chunk(&file, begin_chunk(&file, "IEND"));
	return file_write(path, &file);
}

void animation_finish(struct animation *animation)
{
	free(animation->backdrop.rgba);
	free(animation->shown.rgba);
	free(animation->next.rgba);
	buffer_finish(&animation->chunks);
	*animation = (struct animation){0};
}

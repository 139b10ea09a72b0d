#include "client/ctl/picture.h"

#include <png.h>
#include <stdlib.h>
#include <string.h>

#include "client/ctl/file.h"
#include "protocol/limit.h"

#define FILE_BYTES_MAX 268435456
#define FILE_PIXELS_MAX 67108864

/* The mean of a block of pixels, weighted by alpha so that clear ones lend no colour. */
static void average(const struct picture *source, int left, int top, int side, uint8_t *out)
{
	uint64_t sums[4] = {0};
	uint64_t count = 0;

	for (int y = top; y < top + side && y < source->height; y++) {
		for (int x = left; x < left + side && x < source->width; x++, count++) {
			const uint8_t *pixel = picture_pixel(source, x, y);
			for (int channel = 0; channel < 3; channel++)
				sums[channel] += (uint64_t)pixel[channel] * pixel[3];
			sums[3] += pixel[3];
		}
	}
	for (int channel = 0; channel < 3; channel++)
		out[channel] = (uint8_t)(sums[3] ? (sums[channel] + sums[3] / 2) / sums[3] : 0);
	out[3] = (uint8_t)(count ? (sums[3] + count / 2) / count : 0);
}

/* In place: a block is read before any pixel that lies in it is written. */
static void shrink_to_limit(struct picture *picture)
{
	const struct picture source = *picture;
	int longer = source.width > source.height ? source.width : source.height;
	int side = (longer + LIMIT_IMAGE_SIDE - 1) / LIMIT_IMAGE_SIDE;
	uint8_t *out = picture->rgba;

	if (side == 1)
		return;
	picture->width = (source.width + side - 1) / side;
	picture->height = (source.height + side - 1) / side;
	for (int y = 0; y < picture->height; y++)
		for (int x = 0; x < picture->width; x++, out += 4)
			average(&source, x * side, y * side, side, out);
}

static int decode(const struct buffer *file, const char *path, struct picture *picture)
{
	png_image image = {.version = PNG_IMAGE_VERSION};

	if (!png_image_begin_read_from_memory(&image, file->data, file->length))
		return complain(STATUS_INVALID, "cannot read %s as a PNG: %s", path, image.message);
	image.format = PNG_FORMAT_RGBA;
	image.flags |= PNG_IMAGE_FLAG_16BIT_sRGB;

	struct picture read = {(int)image.width, (int)image.height, NULL};
	if ((uint64_t)image.width * image.height <= FILE_PIXELS_MAX)
		read.rgba = malloc(picture_bytes(&read));
	if (!read.rgba) {
		png_image_free(&image);
		return complain(STATUS_REFUSED, "%s is too large: %dx%d", path, read.width,
				read.height);
	}
	if (!png_image_finish_read(&image, NULL, read.rgba, 0, NULL)) {
		free(read.rgba);
		return complain(STATUS_INVALID, "cannot read %s as a PNG: %s", path, image.message);
	}
	shrink_to_limit(&read);
	*picture = read;
	return STATUS_DONE;
}

int picture_load_icon(const char *path, struct picture *picture)
{
	struct buffer file = {0};
	int status = file_read(path, FILE_BYTES_MAX, &file);

	if (status == STATUS_DONE)
		status = decode(&file, file_title(path), picture);
	buffer_finish(&file);
	return status;
}

int picture_snapshot(struct context *context, struct picture *picture)
{
	int error = ooze_snapshot(context->ooze);
	if (error)
		return context_fail(context, error);

	const struct ooze_message *reply = ooze_reply(context->ooze);
	double width = ooze_fields_number(ooze_message_fields(reply), "width", 0);
	double height = ooze_fields_number(ooze_message_fields(reply), "height", 0);
	size_t size = 0;
	const uint8_t *rgba = ooze_message_bytes(reply, &size);
	if (width < 1 || height < 1 || width * height * 4 != (double)size)
		return complain(STATUS_UNREACHABLE, "the daemon's snapshot has the wrong size");
	*picture = (struct picture){(int)width, (int)height, (uint8_t *)rgba};
	return STATUS_DONE;
}

int picture_save(const struct picture *picture, const char *path)
{
	png_image image = {
		.version = PNG_IMAGE_VERSION,
		.width = (png_uint_32)picture->width,
		.height = (png_uint_32)picture->height,
		.format = PNG_FORMAT_RGBA,
	};
	struct buffer file = {0};
	png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(image);
	char *room = buffer_reserve(&file, size);

	if (room && png_image_write_to_memory(&image, room, &size, 0, picture->rgba, 0, NULL))
		buffer_grow(&file, size);
	else
		file.failed = true;
	return file_write(path, &file);
}

#include "client/ctl/picture.h"

#include <inttypes.h>
#include <png.h>
#include <stdlib.h>
#include <string.h>

#include "client/ctl/file.h"
#include "common/digest.h"

_Static_assert(IMAGE_FILE_SIDE_MAX == LIMIT_IMAGE_SIDE, "the daemon must take what is decoded");

int picture_load(const char *path, struct picture *picture)
{
	struct image_file file;
	struct problem problem;

	if (image_file_read(path, &file, &problem) < 0) {
		next_step_for_file(path);
		return complain_of(&problem);
	}
	*picture = (struct picture){file.width, file.height, file.rgba};
	return STATUS_DONE;
}

int picture_upload(struct context *context, const char *path, const char *picture,
		   char name[LIMIT_NAME_BYTES + 1])
{
	const struct ooze_option temporary[] = {OOZE_FLAG("temporary"), OOZE_END};
	struct picture read = {0};
	int status = picture_load(path, &read);

	if (status == STATUS_DONE)
		status = context_connect(context);
	if (status == STATUS_DONE) {
		uint64_t digest =
			digest_bytes(read.rgba, picture_bytes(&read)) + (uint64_t)read.width;

		if (picture)
			digest ^= digest_bytes(picture, strlen(picture));
		snprintf(name, LIMIT_NAME_BYTES + 1, "%s/%016" PRIx64, picture ? "picture" : "icon",
			 digest);
		int error = ooze_image_set(context->ooze, name, read.width, read.height, read.rgba,
					   temporary);
		status = error ? context_fail(context, error) : STATUS_DONE;
	}
	free(read.rgba);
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

#include "client/ctl/picture.h"

#include <png.h>

#include "client/ctl/file.h"

int picture_snapshot(struct context *context, const char *screen, struct picture *picture)
{
	const struct ooze_option options[] = {OOZE_TEXT("screen", screen), OOZE_END};
	int error = ooze_snapshot_with(context->ooze, screen ? options : NULL);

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

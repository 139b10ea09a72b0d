#include "client/ctl/record/animation.h"

#include <stdlib.h>
#include <string.h>

#include "client/ctl/file.h"
#include "client/ctl/record/backdrop.h"

static bool start(struct animation *animation, const struct picture *overlay)
{
	size_t bytes = picture_bytes(overlay);

	animation->backdrop = (struct picture){overlay->width, overlay->height, malloc(bytes)};
	animation->shown = calloc(bytes, 1);
	animation->changes = malloc(bytes);
	if (!animation->backdrop.rgba || !animation->shown || !animation->changes)
		return false;
	backdrop_paint(&animation->backdrop);
	apng_begin(&animation->apng, overlay->width, overlay->height, animation->fps);
	return true;
}

static void blend(uint8_t *out, const uint8_t *below, const uint8_t *above)
{
	for (int i = 0; i < 3; i++)
		out[i] = (uint8_t)((above[i] * above[3] + below[i] * (255 - above[3]) + 127) / 255);
	out[3] = 255;
}

int animation_add(struct animation *animation, const struct picture *overlay)
{
	const struct picture *backdrop = &animation->backdrop;

	if (!backdrop->rgba && !start(animation, overlay))
		return complain_of_memory();
	if (overlay->width != backdrop->width || overlay->height != backdrop->height)
		return complain(STATUS_INVALID, "a picture is %dx%d, but the first was %dx%d",
				overlay->width, overlay->height, backdrop->width, backdrop->height);

	memset(animation->changes, 0, picture_bytes(overlay));
	for (size_t at = 0; at < picture_bytes(overlay); at += 4) {
		uint8_t pixel[4];
		blend(pixel, backdrop->rgba + at, overlay->rgba + at);
		if (memcmp(animation->shown + at, pixel, 4) != 0) {
			memcpy(animation->shown + at, pixel, 4);
			memcpy(animation->changes + at, pixel, 4);
		}
	}
	apng_add(&animation->apng, animation->changes);
	return animation->apng.file.failed ? complain_of_memory() : STATUS_DONE;
}

int animation_save(struct animation *animation, const char *path)
{
	if (!animation->backdrop.rgba)
		return complain(STATUS_INVALID, "there were no pictures to record");
	apng_end(&animation->apng);
	return file_write(path, &animation->apng.file);
}

void animation_finish(struct animation *animation)
{
	free(animation->backdrop.rgba);
	free(animation->shown);
	free(animation->changes);
	buffer_finish(&animation->apng.file);
}

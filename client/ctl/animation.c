/*
 * One palette serves the whole animation, which makes the file a third of the size. It can be
 * chosen only at the end, so until then each picture is kept as the runs of pixels that it changed.
 */
#include "client/ctl/animation.h"

#include <stdlib.h>
#include <string.h>

#include "client/ctl/apng.h"
#include "client/ctl/file.h"

/* Pixels of one colour, counted along the rows. A run of none ends a picture. */
struct run {
	uint32_t first;
	uint32_t length;
	uint8_t rgba[4];
};

static bool start(struct animation *animation, const struct picture *overlay)
{
	struct picture *backdrop = &animation->backdrop;

	*backdrop =
		(struct picture){overlay->width, overlay->height, malloc(picture_bytes(overlay))};
	animation->shown = calloc(picture_bytes(overlay), 1);
	if (!backdrop->rgba || !animation->shown)
		return false;
	backdrop_paint(backdrop);
	return true;
}

static void blend(uint8_t *out, const uint8_t *below, const uint8_t *above)
{
	for (int i = 0; i < 3; i++)
		out[i] = (uint8_t)((above[i] * above[3] + below[i] * (255 - above[3]) + 127) / 255);
	out[3] = 255;
}

static void keep_changes(struct animation *animation, const struct picture *overlay)
{
	struct run run = {0};

	for (size_t at = 0; at < picture_bytes(overlay); at += 4) {
		struct run pixel = {(uint32_t)(at / 4), 1, {0}};
		blend(pixel.rgba, animation->backdrop.rgba + at, overlay->rgba + at);
		if (memcmp(animation->shown + at, pixel.rgba, 4) == 0)
			continue;
		memcpy(animation->shown + at, pixel.rgba, 4);
		if (run.first + run.length == pixel.first && memcmp(run.rgba, pixel.rgba, 4) == 0) {
			run.length++;
			continue;
		}
		buffer_append(&animation->runs, &run, run.length ? sizeof(run) : 0);
		run = pixel;
	}
	buffer_append(&animation->runs, &run, run.length ? sizeof(run) : 0);
	buffer_append(&animation->runs, &(struct run){0}, sizeof(run));
}

int animation_add(struct animation *animation, const struct picture *overlay)
{
	const struct picture *first = &animation->backdrop;

	if (!first->rgba && !start(animation, overlay))
		return complain_of_memory();
	if (overlay->width != first->width || overlay->height != first->height)
		return complain(STATUS_INVALID, "a picture is %dx%d, but the first was %dx%d",
				overlay->width, overlay->height, first->width, first->height);
	keep_changes(animation, overlay);
	return animation->runs.failed ? complain_of_memory() : STATUS_DONE;
}

/* `scratch` is two bytes for each pixel, all zero. */
static void encode(const struct animation *animation, struct palette *palette, uint8_t *scratch,
		   struct apng *apng)
{
	const struct run *runs = (const struct run *)animation->runs.data;
	const struct run *end = runs + animation->runs.length / sizeof(*runs);
	size_t pixels = picture_bytes(&animation->backdrop) / 4;
	uint8_t *shown = scratch;
	uint8_t *changes = scratch + pixels;
	uint8_t colors[PALETTE_SIZE][3];

	for (const struct run *run = runs; run < end; run++)
		if (run->length)
			palette_count(palette, run->rgba, run->length);
	palette_choose(palette, colors);

	apng_begin(apng, (const uint8_t *)colors);
	for (const struct run *run = runs; run < end; run++) {
		uint8_t index = palette_index(palette, run->rgba);
		for (size_t at = run->first; at < run->first + run->length; at++) {
			changes[at] = shown[at] == index ? 0 : index;
			shown[at] = index;
		}
		if (run->length == 0) {
			apng_add(apng, changes);
			memset(changes, 0, pixels);
		}
	}
	apng_end(apng);
}

int animation_save(const struct animation *animation, const char *path)
{
	const struct picture *size = &animation->backdrop;
	if (!size->rgba)
		return complain(STATUS_INVALID, "there were no pictures to record");

	struct apng apng = {.width = size->width, .height = size->height, .fps = animation->fps};
	struct palette *palette = palette_create();
	uint8_t *scratch = calloc(picture_bytes(size) / 4, 2);
	if (palette && scratch)
		encode(animation, palette, scratch, &apng);
	else
		apng.file.failed = true;
	free(palette);
	free(scratch);
	return file_write(path, &apng.file);
}

void animation_finish(struct animation *animation)
{
	free(animation->backdrop.rgba);
	free(animation->shown);
	buffer_finish(&animation->runs);
	*animation = (struct animation){0};
}

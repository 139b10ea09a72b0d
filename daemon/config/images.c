#include "daemon/config/images.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "common/digest.h"
#include "daemon/memory.h"
#include "protocol/options.h"

/* Until the real one is known. */
static const struct screen usual_screen = {.width = 1920, .height = 1080};

struct decoded {
	struct configured_image *image;
	bool fitted;
	struct problem *problem;
};

void configured_path(char whole[PATH_MAX], const char *origin, const char *path)
{
	const char *slash = *path == '/' ? NULL : strrchr(origin, '/');
	const char *folder = slash ? origin : "./";
	int length = slash ? (int)(slash + 1 - origin) : *path == '/' ? 0 : 2;

	snprintf(whole, PATH_MAX, "%.*s%s", length, folder, path);
}

/* A pipe or a device could keep the daemon waiting for ever. */
int configured_images_read(struct configured_image **list, const char *origin, const char *path,
			   struct problem *problem)
{
	char whole[PATH_MAX];
	struct stat status;

	configured_path(whole, origin, path);
	if (stat(whole, &status) == 0 && !S_ISREG(status.st_mode))
		return problem_set(problem, -EINVAL, "%s is not a file", whole);
	*list = memory_copy(
		&(struct configured_image){.next = *list, .path = memory_copy_text(whole)},
		sizeof(**list));
	return image_file_load(whole, &(*list)->contents, problem);
}

static size_t still_bytes(const struct image_file *file)
{
	return file->rgba ? (size_t)file->width * (size_t)file->height * 4 : 0;
}

static size_t bytes_of(const struct configured_image *image)
{
	return still_bytes(&image->file) + animation_bytes(image->animation);
}

static int take_frame(struct image_frame *frame, void *data)
{
	struct decoded *decoded = data;
	struct configured_image *image = decoded->image;
	struct dimensions size = {frame->image.width, frame->image.height};

	if (frame->count > 1 && frame->index == 0)
		image->animation = animation_create(size, frame->count, frame->plays);
	if (frame->count > 1)
		animation_add(image->animation, frame->image.rgba, frame->delay_ns);
	if (frame->index == 0) {
		image->file = frame->image;
		frame->image.rgba = NULL;
	}
	decoded->fitted = frame->fitted;
	if (bytes_of(image) > LIMIT_IMAGE_TOTAL_BYTES)
		return problem_set(decoded->problem, -E2BIG,
				   "with %s, the images take more than %d MiB", image->path,
				   LIMIT_IMAGE_TOTAL_BYTES >> 20);
	return 0;
}

static int decode(struct configured_image *image, struct problem *problem)
{
	struct decoded decoded = {image, .problem = problem};

	configured_image_drop_pixels(image);

	int error = image_file_decode(&image->contents, image->path, image->target,
				      (struct image_sink){take_frame, &decoded}, problem);
	if (error)
		configured_image_drop_pixels(image);
	if (error || !decoded.fitted)
		buffer_finish(&image->contents);
	return error;
}

static struct image_target target_on(const struct configured_image *image,
				     const struct screen *screen)
{
	struct dimensions size = size_in_pixels(image->size, screen->width, screen->height, 1);
	struct image_target target = image->target;

	target.width = size.width;
	target.height = size.height;
	return target;
}

static size_t room_in(const struct configured_image *list)
{
	size_t room = LIMIT_IMAGE_TOTAL_BYTES;

	for (; list; list = list->next)
		room -= bytes_of(list) < room ? bytes_of(list) : room;
	return room;
}

/* A plain still goes by its pixels, as a persistent timer may have stored its name. */
static int decode_and_digest(struct configured_image *image, uint64_t *digest,
			     struct problem *problem)
{
	const struct image_target *target = &image->target;
	char key[64];
	int length =
		snprintf(key, sizeof(key), "%dx%d %d %d %d", target->width, target->height,
			 target->cover + target->crop, image->size.full, image->size.width.percent);
	uint64_t of_file = digest_more(digest_bytes(key, (size_t)length), image->contents.data,
				       image->contents.length);
	int error = decode(image, problem);

	if (image->screen)
		of_file = digest_more(of_file, image->screen, strlen(image->screen));
	*digest = *digest * DIGEST_PRIME +
		  (image->animation || image->contents.data
			   ? of_file
			   : digest_bytes(image->file.rgba, still_bytes(&image->file)) +
				     (uint64_t)image->file.width);
	return error;
}

int configured_images_decode(const struct configured_image *list, struct configured_image *first,
			     int count, const struct size *size, int fit,
			     char name[LIMIT_NAME_BYTES + 1], struct problem *problem)
{
	struct configured_image *image = first;
	uint64_t digest = 0;
	int error = 0;

	for (int i = 0; !error && i < count; i++, image = image->next) {
		image->target = (struct image_target){.cover = fit != PICTURE_FIT_CONTAIN,
						      .crop = fit == PICTURE_FIT_COVER,
						      .shrink = count > 1};
		if (size) {
			image->size = *size;
			image->target = target_on(image, &usual_screen);
		}
		error = decode_and_digest(image, &digest, problem);
		if (!error && count > 1 && room_in(list) == 0)
			break;
	}
	image = first;
	for (int slide = count; !error && slide > 0; slide--, image = image->next) {
		snprintf(name, LIMIT_NAME_BYTES + 1, "file/%016" PRIx64, digest);
		if (count > 1)
			sprintf(name + strlen(name), "/" IMAGE_SLIDE_FORMAT, slide);
		if (configured_images_have(list, name))
			configured_image_drop_pixels(image);
		else
			memcpy(image->name, name, sizeof(image->name));
	}
	if (!error && room_in(list) == 0)
		return problem_set(problem, -E2BIG, "with %s, the images take more than %d MiB",
				   first->path, LIMIT_IMAGE_TOTAL_BYTES >> 20);
	if (!error && count > 1)
		memcpy(strrchr(name, '/'), "/*", sizeof("/*"));
	return error;
}

bool configured_image_fits(const struct configured_image *image, const struct screen *screen)
{
	struct image_target target = target_on(image, screen);

	return !*image->name || !image->contents.data ||
	       (target.width == image->target.width && target.height == image->target.height);
}

int configured_image_fit(struct configured_image *image, const struct screen *screen,
			 struct problem *problem)
{
	if (configured_image_fits(image, screen))
		return 0;
	image->target = target_on(image, screen);
	return decode(image, problem);
}

void configured_image_drop_pixels(struct configured_image *image)
{
	free(image->file.rgba);
	animation_release(image->animation);
	image->file.rgba = NULL;
	image->animation = NULL;
}

bool configured_images_have(const struct configured_image *list, const char *name)
{
	while (list && strcmp(list->name, name) != 0)
		list = list->next;
	return list != NULL;
}

void configured_images_destroy(struct configured_image *list)
{
	for (struct configured_image *next; list; list = next) {
		next = list->next;
		configured_image_drop_pixels(list);
		buffer_finish(&list->contents);
		free(list->path);
		free(list);
	}
}

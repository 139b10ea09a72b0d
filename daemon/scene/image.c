#include "daemon/scene/image.h"

#include <stdlib.h>
#include <string.h>

#include "daemon/memory.h"
#include "daemon/scene/digest.h"
#include "daemon/scene/timers.h"

static void finish_image(void *object)
{
	struct image *image = object;

	free(image->rgba);
}

const struct roster_kind image_kind = {"image", sizeof(struct image), LIMIT_IMAGES, finish_image};

static size_t total_bytes(const struct roster *images)
{
	size_t total = 0;

	images->journal->effort += EFFORT_LOOK * images->count;
	ROSTER_FOR_EACH(const struct image, image, images) {
		total += image_bytes((struct dimensions){image->width, image->height});
	}
	return total;
}

static bool has_room(struct scene *scene, size_t bytes)
{
	if (scene->image_bytes_bound + bytes > LIMIT_IMAGE_TOTAL_BYTES)
		scene->image_bytes_bound = total_bytes(&scene->images);
	return scene->images.count < LIMIT_IMAGES &&
	       scene->image_bytes_bound + bytes <= LIMIT_IMAGE_TOTAL_BYTES;
}

static void remove_unused(struct scene *scene)
{
	struct roster used;

	roster_init_set(&used);
	ROSTER_FOR_EACH(const struct timer, timer, timers_roster(scene))
		roster_join(&used, timer->options.icon);
	ROSTER_FOR_EACH(struct image, image, &scene->images)
		if (image->temporary && !roster_find(&used, image->object.name))
			roster_remove(&scene->images, image);
	roster_finish(&used);
}

struct image *images_set(struct scene *scene, const char *name, struct dimensions size,
			 const uint8_t *rgba, struct problem *problem)
{
	struct image *image = roster_find(&scene->images, name);

	journal_save(&scene->journal, &scene->image_bytes_bound, sizeof(size_t));
	if (image)
		roster_remove(&scene->images, image);
	if (!has_room(scene, image_bytes(size)))
		remove_unused(scene);
	if (!has_room(scene, image_bytes(size))) {
		problem_set(problem, -E2BIG,
			    "there is no room for '%s': the limit is %d images, and 64 MiB in all",
			    name, LIMIT_IMAGES);
		return NULL;
	}

	image = roster_insert(&scene->images, name, NULL);
	scene->image_bytes_bound += image_bytes(size);
	image->width = size.width;
	image->height = size.height;
	image->rgba = memory_copy(rgba, image_bytes(size));
	image->digest = digest_bytes(rgba, image_bytes(size));
	scene->needs_disk |= timers_keep_image(scene, name);
	return image;
}

int images_remove(struct scene *scene, const char *pattern, struct problem *problem)
{
	return timers_remove_unkept(scene, &scene->images, pattern, timers_keep_image, problem);
}

void images_drop_owner(struct scene *scene, uint64_t owner)
{
	ROSTER_FOR_EACH(struct object, image, &scene->images)
		if (image->owner == owner && !timers_keep_image(scene, image->name))
			roster_remove(&scene->images, image);
}

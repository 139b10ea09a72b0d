#include "daemon/scene/image.h"

#include <stdlib.h>
#include <string.h>

#include "common/digest.h"
#include "daemon/memory.h"
#include "daemon/scene/timer/timers.h"

static void finish_image(void *object)
{
	struct image *image = object;

	free(image->rgba);
}

const struct object_type image_kind = {"image", sizeof(struct image), LIMIT_IMAGES, finish_image};

static size_t total_bytes(const struct object_table *images)
{
	size_t total = 0;

	images->undo_log->effort += EFFORT_LOOK * images->count;
	FOR_EACH_OBJECT(const struct image, image, images) {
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
	struct object_table used;

	object_table_init_set(&used);
	FOR_EACH_OBJECT(const struct timer, timer, timers_table(scene))
		object_table_join(&used, timer->options.icon);
	FOR_EACH_OBJECT(struct image, image, &scene->images)
		if (image->temporary && !object_table_find(&used, image->object.name))
			object_table_remove(&scene->images, image);
	object_table_finish(&used);
}

struct image *images_set(struct scene *scene, const char *name, struct dimensions size,
			 const uint8_t *rgba, struct problem *problem)
{
	struct image *image = object_table_find(&scene->images, name);

	undo_log_save(&scene->undo_log, &scene->image_bytes_bound, sizeof(size_t));
	if (image)
		object_table_remove(&scene->images, image);
	if (!has_room(scene, image_bytes(size)))
		remove_unused(scene);
	if (!has_room(scene, image_bytes(size))) {
		problem_set(problem, -E2BIG,
			    "there is no room for '%s': the limit is %d images, and 64 MiB in all",
			    name, LIMIT_IMAGES);
		return NULL;
	}

	image = object_table_insert(&scene->images, name, NULL);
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
	FOR_EACH_OBJECT(struct object, image, &scene->images)
		if (image->owner == owner && !timers_keep_image(scene, image->name))
			object_table_remove(&scene->images, image);
}

#include "daemon/scene/image.h"

#include <stdlib.h>
#include <string.h>

#include "common/digest.h"
#include "daemon/memory.h"

struct shared_rgba {
	size_t holders;
	size_t bytes;
	_Alignas(max_align_t) uint8_t rgba[];
};

static struct shared_rgba *shared_of(const uint8_t *rgba)
{
	return (void *)(rgba - offsetof(struct shared_rgba, rgba));
}

static uint8_t *share_rgba(const uint8_t *rgba, size_t bytes)
{
	struct shared_rgba *shared = memory_resize(NULL, sizeof(*shared) + bytes, 1);

	shared->holders = 1;
	shared->bytes = bytes;
	memory_charge(bytes);
	return memcpy(shared->rgba, rgba, bytes);
}

void image_hold_rgba(const uint8_t *rgba)
{
	shared_of(rgba)->holders++;
}

void image_release_rgba(const uint8_t *rgba)
{
	if (!rgba || --shared_of(rgba)->holders > 0)
		return;
	memory_refund(shared_of(rgba)->bytes);
	free(shared_of(rgba));
}

static void finish_image(void *object)
{
	struct image *image = object;

	image_release_rgba(image->rgba);
}

static void *create(struct scene *scene)
{
	static const struct object_type type = {"image", sizeof(struct image), LIMIT_IMAGES,
						.finish = finish_image};
	struct images *images = memory_new(sizeof(*images));

	object_table_init(&images->table, &type, &scene->undo_log);
	references_init(&images->references, &scene->undo_log);
	return images;
}

static void destroy(void *state)
{
	struct images *images = state;

	object_table_finish(&images->table);
	object_table_finish(&images->references);
	free(images);
}

static void set_bytes(struct images *images, size_t bytes)
{
	undo_log_save(images->table.undo_log, &images->bytes, sizeof(images->bytes));
	images->bytes = bytes;
}

static void remove_image(struct images *images, struct image *image)
{
	set_bytes(images,
		  images->bytes - image_bytes((struct dimensions){image->width, image->height}));
	object_table_remove(&images->table, image);
}

static bool has_room(const struct images *images, size_t bytes)
{
	return images->table.count < LIMIT_IMAGES &&
	       images->bytes + bytes <= LIMIT_IMAGE_TOTAL_BYTES;
}

static bool is_unused(const struct images *images, const struct image *image)
{
	return image->temporary && !image->configured &&
	       !object_table_find(&images->references, image->object.name);
}

void images_remove_if_unused(struct scene *scene, const char *name)
{
	struct image *image = object_table_find(&images_of(scene)->table, name);

	if (image && is_unused(images_of(scene), image))
		remove_image(images_of(scene), image);
}

static int refuse_configured(const char *name, struct problem *problem)
{
	return problem_set(problem, -EACCES, "the image '%s' is a file of the configuration", name);
}

static void remove_unused(struct images *images)
{
	FOR_EACH_OBJECT(struct image, image, &images->table)
		if (is_unused(images, image))
			remove_image(images, image);
}

int images_require_memory(const struct scene *scene, size_t bytes, struct problem *problem)
{
	return memory_require(memory_use_by(MEMORY_OBJECTS, scene->undo_log.by_draw_client), bytes,
			      problem);
}

struct image *images_set(struct scene *scene, const char *name, struct dimensions size,
			 const uint8_t *rgba, struct problem *problem)
{
	struct images *images = images_of(scene);
	struct image *image = object_table_find(&images->table, name);

	if (image && image->configured) {
		if (image->width == size.width && image->height == size.height &&
		    memcmp(image->rgba, rgba, image_bytes(size)) == 0)
			return image;
		refuse_configured(name, problem);
		return NULL;
	}
	if (object_table_require_unprotected(&images->table, name, problem))
		return NULL;
	if (image)
		remove_image(images, image);
	if (!has_room(images, image_bytes(size)))
		remove_unused(images);
	if (!has_room(images, image_bytes(size))) {
		problem_raise(
			problem, ERROR_NO_ROOM, "image",
			"there is no room for '%s': the limit is %d images, and %d MiB in all",
			name, LIMIT_IMAGES, LIMIT_IMAGE_TOTAL_BYTES >> 20);
		return NULL;
	}

	image = object_table_insert(&images->table, name, problem);
	if (!image)
		return NULL;
	set_bytes(images, images->bytes + image_bytes(size));
	image->width = size.width;
	image->height = size.height;
	image->rgba = share_rgba(rgba, image_bytes(size));
	image->digest = digest_bytes(rgba, image_bytes(size));
	return image;
}

static int remove_unless_stored(void *object, void *data)
{
	struct image *image = object;
	struct images *images = data;

	if (!image->configured && !references_are_stored(&images->references, image->object.name))
		remove_image(images, image);
	return 0;
}

int images_remove(struct scene *scene, const char *pattern, struct problem *problem)
{
	struct images *images = images_of(scene);
	const struct image *named = object_table_find(&images->table, pattern);
	int error = named && named->configured
			    ? refuse_configured(pattern, problem)
			    : references_allow_removal(&images->references, &images->table, pattern,
						       problem);

	return error ? error
		     : object_table_each(&images->table, pattern, remove_unless_stored, images,
					 problem);
}

static void clear(struct scene *scene, const char *pattern)
{
	images_remove(scene, pattern, NULL);
}

static void drop_owner(struct scene *scene, uint64_t owner)
{
	object_table_each_owned(&images_of(scene)->table, owner, remove_unless_stored,
				images_of(scene));
}

const struct scene_kind image_kind = {create, destroy, .clear = clear, .drop_owner = drop_owner};

#include "daemon/scene/image.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "daemon/memory.h"

#define FIRST_SLIDE "001" /* by IMAGE_SLIDE_FORMAT */
#define DRAW_FRAME_PIXELS (1920 * 1200)

struct shared_rgba {
	size_t holders;
	size_t bytes;
	struct animation *animation; /* that it is the first frame of, and holds */
	_Alignas(max_align_t) uint8_t rgba[];
};

struct unfinished {
	struct image image; /* named after its connection */
	char name[LIMIT_NAME_BYTES + 1];
};

static struct shared_rgba *shared_of(const uint8_t *rgba)
{
	return (void *)(rgba - offsetof(struct shared_rgba, rgba));
}

uint8_t *image_create_rgba(size_t bytes)
{
	struct shared_rgba *shared = malloc(sizeof(*shared) + bytes);

	if (!shared)
		return NULL;
	*shared = (struct shared_rgba){.holders = 1, .bytes = bytes};
	memory_charge(bytes);
	return shared->rgba;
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
	animation_release(shared_of(rgba)->animation);
	free(shared_of(rgba));
}

static void finish_image(void *object)
{
	struct image *image = object;

	image_release_rgba(image->rgba);
}

static const struct object_type image_type = {"image", sizeof(struct image), LIMIT_IMAGES,
					      .finish = finish_image};
static const struct object_type unfinished_type = {"animation", sizeof(struct unfinished),
						   LIMIT_IMAGES, .finish = finish_image};

static size_t bytes_of(const struct image *image)
{
	return image_bytes((struct dimensions){image->width, image->height}) +
	       animation_bytes(image->animation);
}

/* Adds an image to the totals with a `sign` of 1, and takes it off with -1. */
static void count_bytes(struct images *images, const struct image *image, int sign)
{
	undo_log_save(images->table.undo_log, &images->bytes, sizeof(images->bytes));
	undo_log_save(images->table.undo_log, &images->draw_clients_bytes,
		      sizeof(images->draw_clients_bytes));
	images->bytes += (size_t)sign * bytes_of(image);
	images->draw_clients_bytes +=
		image->object.by_draw_client ? (size_t)sign * bytes_of(image) : 0;
}

static void remove_image(struct images *images, struct image *image)
{
	count_bytes(images, image, -1);
	object_table_remove(&images->table, image);
}

/* Looks for FOLDER/leaf, in each folder that holds `name`. */
static void *find_beside(const struct object_table *table, const char *name, const char *leaf)
{
	void *found = NULL;

	for (const char *slash = name; !found && (slash = strchr(slash, '/')); slash++) {
		char other[2 * LIMIT_NAME_BYTES];

		snprintf(other, sizeof(other), "%.*s/%s", (int)(slash - name), name, leaf);
		found = object_table_find(table, other);
	}
	return found;
}

static int remove_if_unused(void *object, void *data)
{
	struct image *image = object;
	struct images *images = data;

	if (image->temporary && !image->configured &&
	    !object_table_find(&images->references, image->object.name) &&
	    !find_beside(&images->references, image->object.name, "*"))
		remove_image(images, image);
	return 0;
}

void images_remove_if_unused(struct scene *scene, const char *name)
{
	object_table_each(&images_of(scene)->table, name, remove_if_unused, images_of(scene), NULL);
}

static int refuse_configured(const char *name, struct problem *problem)
{
	return problem_set(problem, -EACCES, "the image '%s' is a file of the configuration", name);
}

static bool has_room(const struct images *images, size_t count, size_t bytes)
{
	return images->table.count + count <= LIMIT_IMAGES &&
	       images->bytes + bytes <= LIMIT_IMAGE_TOTAL_BYTES;
}

/* For so many more images, of so many bytes. */
static int make_room(struct scene *scene, const char *name, size_t count, size_t bytes,
		     struct problem *problem)
{
	struct images *images = images_of(scene);

	if (!has_room(images, count, bytes))
		images_remove_if_unused(scene, "*");
	if (!has_room(images, count, bytes))
		return problem_raise(
			problem, ERROR_NO_ROOM, "image",
			"there is no room for '%s': the limit is %d images, and %d MiB in all",
			name, LIMIT_IMAGES, LIMIT_IMAGE_TOTAL_BYTES >> 20);
	if (scene->undo_log.by_draw_client &&
	    images->draw_clients_bytes + bytes > DRAW_SHARE(LIMIT_IMAGE_TOTAL_BYTES))
		return problem_set(problem, -E2BIG,
				   "the images of the draw socket's clients may take %d MiB",
				   DRAW_SHARE(LIMIT_IMAGE_TOTAL_BYTES) >> 20);
	return 0;
}

int images_require_memory(const struct scene *scene, struct problem *problem)
{
	return memory_require(memory_use_by(MEMORY_OBJECTS, scene->undo_log.by_draw_client), 0,
			      problem);
}

static void fill(struct images *images, struct image *image, struct dimensions size,
		 const uint8_t *rgba, struct animation *animation)
{
	image->width = size.width;
	image->height = size.height;
	image->rgba = rgba;
	image_hold_rgba(rgba);
	animation_release(shared_of(rgba)->animation);
	shared_of(rgba)->animation = animation;
	image->animation = animation;
	count_bytes(images, image, 1);
}

static struct image *set_shared(struct scene *scene, const char *name, struct dimensions size,
				const uint8_t *rgba, struct animation *animation,
				struct problem *problem)
{
	struct images *images = images_of(scene);
	struct image *image = object_table_find(&images->table, name);
	const struct image *slide = find_beside(&images->table, name, FIRST_SLIDE);

	if (image && image->configured && image->width == size.width &&
	    image->height == size.height && memcmp(image->rgba, rgba, image_bytes(size)) == 0)
		return image;
	if ((image && image->configured) || (slide && slide->configured)) {
		refuse_configured(name, problem);
		return NULL;
	}
	if (object_table_require_unprotected(&images->table, name, problem))
		return NULL;
	if (image)
		remove_image(images, image);
	if (make_room(scene, name, 1, image_bytes(size) + animation_bytes(animation), problem))
		return NULL;
	image = object_table_insert(&images->table, name, problem);
	if (!image)
		return NULL;
	fill(images, image, size, rgba, animation_hold(animation));
	images->playback_revision += animation != NULL;
	return image;
}

struct image *images_set_animated(struct scene *scene, const char *name, struct dimensions size,
				  const uint8_t *rgba, struct animation *animation,
				  struct problem *problem)
{
	uint8_t *copy =
		memcpy(memory_check(image_create_rgba(image_bytes(size))), rgba, image_bytes(size));
	struct image *image = set_shared(scene, name, size, copy, animation, problem);

	image_release_rgba(copy);
	return image;
}

struct image *images_set(struct scene *scene, const char *name, struct dimensions size,
			 const uint8_t *rgba, struct problem *problem)
{
	return images_set_animated(scene, name, size, rgba, NULL, problem);
}

static int remove_unfinished(void *object, void *data)
{
	struct images *images = data;

	count_bytes(images, object, -1);
	object_table_remove(&images->unfinished, object);
	return 0;
}

/* A first frame takes the place of whatever its connection had begun. */
static struct unfinished *find_unfinished(struct scene *scene, const char *name,
					  const struct image_part *part, struct problem *problem)
{
	struct images *images = images_of(scene);
	char key[32];

	snprintf(key, sizeof(key), "%" PRIu64, part->sender);
	if (part->frame == 1) {
		object_table_each(&images->unfinished, key, remove_unfinished, images, NULL);

		struct unfinished *begun = object_table_insert(&images->unfinished, key, problem);
		if (!begun)
			return NULL;
		begun->image.object.owner = scene_note_owner(scene, part->sender);
		snprintf(begun->name, sizeof(begun->name), "%s", name);
		fill(images, &begun->image, part->size, part->rgba,
		     animation_create(part->size, part->frames, part->plays));
		return begun;
	}

	struct unfinished *found = object_table_find(&images->unfinished, key);
	if (!found || strcmp(found->name, name) != 0 ||
	    found->image.animation->added != part->frame - 1)
		problem_set(problem, -EINVAL,
			    "frame %d of '%s' must follow frame %d, on the same connection",
			    part->frame, name, part->frame - 1);
	else if (found->image.width != part->size.width ||
		 found->image.height != part->size.height ||
		 found->image.animation->count != part->frames)
		problem_set(problem, -EINVAL, "each frame of '%s' must be %dx%d, with frames=%d",
			    name, found->image.width, found->image.height,
			    found->image.animation->count);
	else
		return found;
	return NULL;
}

int images_set_frame(struct scene *scene, const char *name, const struct image_part *part,
		     struct image **image, struct problem *problem)
{
	struct images *images = images_of(scene);

	if (part->frames == 1) {
		*image = set_shared(scene, name, part->size, part->rgba, NULL, problem);
		return *image ? 0 : problem->error;
	}

	/* A frame is compressed on the loop, which a draw client may hold only briefly. */
	if (scene->undo_log.by_draw_client &&
	    part->size.width * part->size.height > DRAW_FRAME_PIXELS)
		return problem_set(problem, -E2BIG,
				   "on the draw socket, a frame of an animation may have as many "
				   "pixels as 1920x1200");

	struct unfinished *unfinished = find_unfinished(scene, name, part, problem);
	if (!unfinished)
		return problem->error;

	struct animation *animation = unfinished->image.animation;
	count_bytes(images, &unfinished->image, -1);
	undo_log_save(&scene->undo_log, &animation->added, sizeof(animation->added));
	animation_add(animation, part->rgba, part->delay_ns);
	*image = NULL;
	if (part->frame < part->frames) {
		count_bytes(images, &unfinished->image, 1);
		return make_room(scene, name, 0, 0, problem);
	}
	*image = set_shared(scene, name, part->size, unfinished->image.rgba, animation, problem);
	object_table_remove(&images->unfinished, unfinished);
	return *image ? 0 : problem->error;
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
	object_table_each_owned(&images_of(scene)->unfinished, owner, remove_unfinished,
				images_of(scene));
}

const struct scene_kind image_kind = {
	.size = sizeof(struct images),
	.tables = {{offsetof(struct images, table), .type = &image_type},
		   {offsetof(struct images, unfinished), .type = &unfinished_type},
		   {offsetof(struct images, references), .type = &reference_type}},
	.clear = clear,
	.drop_owner = drop_owner,
};

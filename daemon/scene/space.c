#include "daemon/scene/space.h"

#include <math.h>
#include <stdio.h>
#include <string.h>
#include <sys/param.h>

static const struct object_type type = {"space", sizeof(struct space), .limit = LIMIT_SPACES};

const struct scene_kind space_kind = {
	.size = sizeof(struct spaces),
	.tables = {{offsetof(struct spaces, table), .type = &type},
		   {offsetof(struct spaces, references), .type = &reference_type}},
};

int spaces_set(struct scene *scene, const char *name, struct dimensions size, enum space_fit fit,
	       const char *screen, struct problem *problem)
{
	struct space *space = object_table_find(&spaces_of(scene)->table, name);

	if (object_table_require_unprotected(&spaces_of(scene)->table, name, problem))
		return -EACCES;
	if (!space)
		space = object_table_insert(&spaces_of(scene)->table, name, problem);
	if (!space)
		return -E2BIG;
	object_table_edit(&spaces_of(scene)->table, space);
	spaces_of(scene)->shapes_revision +=
		space->size.width != size.width || space->size.height != size.height ||
		space->fit != fit || strcmp(space->screen, screen) != 0;
	space->size = size;
	space->fit = fit;
	snprintf(space->screen, sizeof(space->screen), "%s", screen);
	return 0;
}

/* A world that is smaller than the picture is shown in its middle. */
static double keep_within(double origin, int side, int bound)
{
	if (bound == 0)
		return origin;
	return bound < side ? (bound - side) / 2.0 : fmin(fmax(origin, 0), bound - side);
}

void space_move_camera(struct scene *scene, struct space *space, struct space_point origin)
{
	struct camera *camera = &space->camera;

	origin.x = keep_within(origin.x, space->size.width, camera->bounds.width);
	origin.y = keep_within(origin.y, space->size.height, camera->bounds.height);
	if (origin.x == camera->origin.x && origin.y == camera->origin.y)
		return;
	object_table_edit(&spaces_of(scene)->table, space);
	camera->origin = origin;
}

void spaces_set_camera(struct scene *scene, const char *name, const struct options *options)
{
	const struct value *origin = options_get(options, SPACE_OPTION_ORIGIN);
	const struct value *follow = options_get(options, SPACE_OPTION_FOLLOW);
	const struct value *bounds = options_get(options, SPACE_OPTION_BOUNDS);
	struct space *space = object_table_find(&spaces_of(scene)->table, name);
	struct camera *camera = &space->camera;

	object_table_edit(&spaces_of(scene)->table, space);
	camera->is_set |= origin || follow || bounds;
	if (origin)
		camera->origin =
			(struct space_point){length_resolve(origin->point.x, space->size.width),
					     length_resolve(origin->point.y, space->size.height)};
	if (origin || follow)
		snprintf(camera->follow, sizeof(camera->follow), "%s", follow ? follow->text : "");
	if (bounds)
		camera->bounds = bounds->dimensions;
	spaces_of(scene)->may_follow |= follow != NULL;
	space_move_camera(scene, space, camera->origin);
}

static int remove_unless_stored(void *object, void *data)
{
	struct space *space = object;
	struct spaces *spaces = data;

	if (references_are_stored(&spaces->references, space->object.name))
		return 0;
	object_table_remove(&spaces->table, space);
	spaces->shapes_revision++;
	return 0;
}

int spaces_remove(struct scene *scene, const char *pattern, struct problem *problem)
{
	struct spaces *spaces = spaces_of(scene);
	int error = references_allow_removal(&spaces->references, &spaces->table, pattern, problem);

	return error ? error
		     : object_table_each(&spaces->table, pattern, remove_unless_stored, spaces,
					 problem);
}

int spaces_choose(const struct scene *scene, const struct value *option,
		  char name[LIMIT_NAME_BYTES + 1], struct problem *problem)
{
	if (option && *option->text &&
	    !object_table_require(&spaces_of(scene)->table, option->text, problem))
		return -ENOENT;
	if (option && name)
		snprintf(name, LIMIT_NAME_BYTES + 1, "%s", option->text);
	return 0;
}

static struct space_transform transform_to(const struct scene *scene, const char *name,
					   const struct screen *screen)
{
	const struct space *space =
		*name ? object_table_find(&spaces_of(scene)->table, name) : NULL;
	double screen_width = screen->width;
	double screen_height = screen->height;

	if (!space)
		return (struct space_transform){1, 1, .width = screen_width,
						.height = screen_height};

	struct space_transform transform = {
		.scale_x = screen_width / space->size.width,
		.scale_y = screen_height / space->size.height,
		.width = space->size.width,
		.height = space->size.height,
	};
	if (space->fit == FIT_CONTAIN) {
		transform.scale_x = transform.scale_y = fmin(transform.scale_x, transform.scale_y);
		transform.offset_x = (screen_width - transform.width * transform.scale_x) / 2;
		transform.offset_y = (screen_height - transform.height * transform.scale_y) / 2;
	}
	transform.scrolls = space->camera.is_set;
	transform.scroll = (struct space_point){-space->camera.origin.x * transform.scale_x,
						-space->camera.origin.y * transform.scale_y};
	transform.offset_x += transform.scroll.x;
	transform.offset_y += transform.scroll.y;
	return transform;
}

struct space_transform spaces_transform(const struct scene *scene, const char *name)
{
	return transform_to(scene, name, &scene->screen);
}

int spaces_find_screen(const struct scene *scene, const char *name, const char *screen)
{
	const struct space *space =
		*name && !*screen ? object_table_find(&spaces_of(scene)->table, name) : NULL;

	return scene_find_screen(scene, space ? space->screen : screen, NULL);
}

const struct screen *spaces_screen(const struct scene *scene, const char *name, const char *screen)
{
	return &scene->screens[MAX(spaces_find_screen(scene, name, screen), 0)].screen;
}

struct space_transform spaces_transform_on(const struct scene *scene, const char *name,
					   const char *screen)
{
	return transform_to(scene, name, spaces_screen(scene, name, screen));
}

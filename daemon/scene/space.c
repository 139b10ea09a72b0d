#include "daemon/scene/space.h"

#include <math.h>

#include "daemon/scene/timer/timers.h"

const struct object_type space_kind = {"space", sizeof(struct space), LIMIT_SPACES, NULL};

int spaces_set(struct scene *scene, const char *name, struct dimensions size, enum space_fit fit,
	       struct problem *problem)
{
	struct space *space = object_table_find(&scene->spaces, name);

	if (!space)
		space = object_table_insert(&scene->spaces, name, problem);
	if (!space)
		return -E2BIG;
	scene->needs_disk |= timers_keep_space(scene, name);
	object_table_edit(&scene->spaces, space);
	space->size = size;
	space->fit = fit;
	return 0;
}

int spaces_remove(struct scene *scene, const char *pattern, struct problem *problem)
{
	return timers_remove_unkept(scene, &scene->spaces, pattern, timers_keep_space, problem);
}

int spaces_require(const struct scene *scene, const char *name, struct problem *problem)
{
	return *name == '\0' || object_table_require(&scene->spaces, name, problem) ? 0 : -ENOENT;
}

struct space_transform spaces_transform(const struct scene *scene, const char *name)
{
	const struct space *space = *name ? object_table_find(&scene->spaces, name) : NULL;
	double screen_width = scene->screen.width;
	double screen_height = scene->screen.height;

	if (!space)
		return (struct space_transform){1, 1, 0, 0, screen_width, screen_height};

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
	return transform;
}

/* A game's own coordinates. Objects name their space; the empty name is the screen's. */
#pragma once

#include "daemon/scene/reference.h"
#include "daemon/scene/scene.h"
#include "protocol/options.h"

struct space_point {
	double x;
	double y;
};

/* Which part of a larger world a space shows. It is not stored. */
struct camera {
	bool is_set;
	struct space_point origin;
	struct dimensions bounds; /* zero for none */
	char follow[LIMIT_NAME_BYTES + 1];
};

struct space {
	struct object object;
	struct dimensions size;
	enum space_fit fit;
	char screen[LIMIT_NAME_BYTES + 1];
	struct camera camera;
};

struct spaces {
	struct object_table table;
	struct object_table references;
	uint64_t shapes_revision; /* like the table's, but a camera that moves leaves it alone */
	bool may_follow;          /* false only if no camera does */
};

extern const struct scene_kind space_kind;

static inline struct spaces *spaces_of(const struct scene *scene)
{
	return scene_state(scene, &space_kind);
}

/* A point of the space is at x * scale_x + offset_x on the screen, and likewise y. */
struct space_transform {
	double scale_x;
	double scale_y;
	double offset_x;
	double offset_y;
	double width; /* the space's own size, which percentages refer to */
	double height;
	bool scrolls;              /* it has a camera, */
	struct space_point scroll; /* which has added this to the offsets */
};

int spaces_set(struct scene *scene, const char *name, struct dimensions size, enum space_fit fit,
	       const char *screen, struct problem *problem);

/* Applies the camera's options to a space that exists. Those that are not given stay. */
void spaces_set_camera(struct scene *scene, const char *name, const struct options *options);

/* As far as its bounds allow. */
void space_move_camera(struct scene *scene, struct space *space, struct space_point origin);

/* Leaves a space that is stored, and refuses it by name. */
int spaces_remove(struct scene *scene, const char *pattern, struct problem *problem);

/* Checks a `space` option, which may be NULL or empty, and copies it to `name` unless that is NULL.
 */
int spaces_choose(const struct scene *scene, const struct value *option,
		  char name[LIMIT_NAME_BYTES + 1], struct problem *problem);

/* A space that has been removed lies on the screen's coordinates until it is set again. */
struct space_transform spaces_transform(const struct scene *scene, const char *name);

/*
 * The index of the screen for what has these two options: the one that it names, else its space's.
 * Negative if that screen has left the configuration.
 */
int spaces_find_screen(const struct scene *scene, const char *name, const char *screen);

/* That screen, or else the main one. */
const struct screen *spaces_screen(const struct scene *scene, const char *name, const char *screen);

/* The transform on that screen; spaces_transform() gives it on the scene's own. */
struct space_transform spaces_transform_on(const struct scene *scene, const char *name,
					   const char *screen);

static inline struct space_point space_to_screen(const struct space_transform *space,
						 struct space_point point)
{
	return (struct space_point){point.x * space->scale_x + space->offset_x,
				    point.y * space->scale_y + space->offset_y};
}

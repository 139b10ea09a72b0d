/* A game's own coordinates. Objects name their space; the empty name is the screen's. */
#pragma once

#include "daemon/scene/reference.h"
#include "daemon/scene/scene.h"
#include "protocol/options.h"

struct space {
	struct object object;
	struct dimensions size;
	enum space_fit fit;
	char screen[LIMIT_NAME_BYTES + 1];
};

struct spaces {
	struct object_table table;
	struct object_table references;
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
};

int spaces_set(struct scene *scene, const char *name, struct dimensions size, enum space_fit fit,
	       const char *screen, struct problem *problem);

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

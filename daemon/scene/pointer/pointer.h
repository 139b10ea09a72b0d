/* The scene's pointers. Each is shown as a goo, or as a goo for each finger that touches. */
#pragma once

#include "daemon/scene/pointer/look.h"
#include "daemon/scene/space.h"

#define POINTER_FINGERS_MAX 16

struct finger {
	int id;
	struct goo goo;
};

/* Only the pointers' own code changes these. */
struct pointer {
	struct object object;
	double x; /* on the screen, whatever its space; the oldest finger's during a touch */
	double y;
	bool visible;
	struct pointer_look look;

	bool present;        /* it has moved, and has not timed out or been lifted since */
	bool by_client;      /* `wanted` is what placed it */
	bool by_draw_client; /* and that client was of the draw socket */
	struct point wanted;
	struct space_transform transform; /* that led from there to the screen */
	int64_t active_ns;                /* its last motion or press */
	bool pressed;
	int64_t press_changed_ns;
	double squash_then;    /* at `press_changed_ns` */
	bool dwelling;         /* it has moved since it last pressed */
	struct goo_point rest; /* it has stayed near here */
	int64_t rest_ns;       /* since then */
	bool click_waits;      /* for a forwarded device to pass on */
	struct finger *fingers;
	int finger_count;
	struct goo goo; /* shown while no finger is */
};

extern const struct scene_kind pointer_kind;

struct object_table *pointers_table(const struct scene *scene);
const struct pointer *pointers_find(const struct scene *scene, const char *name);

/* Rises whenever a pointer may have moved, appeared or gone. */
uint64_t pointers_revision(const struct scene *scene);

/* Call after a space has changed. */
void pointers_follow_spaces(struct scene *scene);

/* Where it is, in the coordinates of its own space. */
struct goo_point pointer_position_in_space(const struct scene *scene,
					   const struct pointer *pointer);

/* When hide-after will hide it, or NEVER. */
int64_t pointer_hides_at_ns(const struct pointer *pointer);

/* When it will have rested for long enough to press, or NEVER. */
int64_t pointer_dwells_at_ns(const struct pointer *pointer);

/* How far a press has squashed it, from 0 to 1. */
double pointer_squash(const struct pointer *pointer, int64_t now_ns);

/*
 * Requests. `owner` counts only if the options say `owned`. Setting a plain name that is not in
 * use makes a pointer, which is not shown until it moves.
 */
int pointers_move(struct scene *scene, const char *name, struct point point,
		  const struct options *options, uint64_t owner, struct problem *problem);
int pointers_set(struct scene *scene, const char *pattern, const struct options *options,
		 uint64_t owner, struct problem *problem);

/* A press and release of a pointer that exists. With `click`, the program is to get it too. */
void pointers_tap(struct scene *scene, const char *name, bool click);

/* Whether such a click waits, which it then no longer does. Not inside a transaction. */
bool pointers_take_click(struct scene *scene, const char *name);

/* A [pointer NAME] section. It outlasts the pointer, and yields to what clients set. */
void pointers_configure(struct scene *scene, const char *name, const struct options *options);
void pointers_unconfigure(struct scene *scene);

/*
 * Devices, in the screen's coordinates, and never inside a transaction. Positions are kept on the
 * screen. Motion makes the pointer if need be, and does nothing if there is no room for it.
 */
void pointers_nudge(struct scene *scene, const char *name, double dx, double dy);
void pointers_place(struct scene *scene, const char *name, double x, double y);
void pointers_press(struct scene *scene, const char *name, bool down);
void pointers_touch(struct scene *scene, const char *name, int finger_id, double x, double y);
void pointers_lift(struct scene *scene, const char *name, int finger_id);

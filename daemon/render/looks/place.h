/* An object with a placement, on its way from the scene to figures. Lengths are the screen's. */
#pragma once

#include "daemon/render/looks/sketch.h"
#include "daemon/scene/widget/type.h"

/* Beyond this a float no longer tells one pixel from the next. */
#define LENGTH_MAX 1e7F

struct placed;

/* How one kind is drawn. */
struct look {
	enum layer_order layer;
	/* Sets `size`. It may set `center` too, once it has called place_alone(). */
	void (*measure)(struct sketch *sketch, struct placed *placed);
	void (*add_figures)(struct sketch *sketch, const struct placed *placed);
};

struct placed {
	const struct look *look;
	const struct object *object;
	const struct placement *placement;
	double opacity;

	struct space_transform space;
	enum anchor anchor; /* ANCHOR_NONE if it is at `point` */
	struct spot point;
	struct box area; /* that an anchor keeps it inside */
	bool follows;
	bool under_goo;
	bool lines_up; /* its centre is yet to be found, among the others at its anchor */
	struct spot center;
	struct spot size;

	const struct image *image; /* a picture's */
	const char *words;         /* a text's */
	struct sprite *block;      /* of those, or of a label; NULL if there is none to draw yet */

	/* A timer's, or a gauge's. */
	const struct timer_options *options;
	struct timer_view view;
	double overflow;
	uint32_t overflow_color;  /* 0 if it was not given */
	struct spot caption_size; /* with the gap above it */
};

static inline uint64_t placed_subject(const struct placed *placed)
{
	return subject_of(placed->look->layer, placed->object->serial);
}

static inline float placed_unit(const struct placed *placed)
{
	return lesser(placed->size.x, placed->size.y);
}

static inline struct box placed_box(const struct placed *placed)
{
	return box_around(placed->center, placed->size.x / 2, placed->size.y / 2);
}

/* Works out what follows from the placement alone. What is plain keeps no margin. */
void place_begin(const struct scene *scene, struct placed *placed, bool plain);

/* A length down the screen. A percentage is of the shorter side of the space. */
float place_length(const struct placed *placed, struct length length);

/* The size that it was given, or else this one. */
struct spot place_size(const struct placed *placed, struct size otherwise);

/* How far across and down its box the point lies by which it is placed, from 0 to 1. */
struct spot place_pivot(const struct placed *placed);

/* Sets its centre from its size, as if nothing else were at its anchor. */
void place_alone(struct placed *placed);

/* Moves its edges to whole pixels, so that they are sharp. */
void place_on_pixels(struct placed *placed);

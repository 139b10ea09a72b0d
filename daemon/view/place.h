/* An object with a placement, on its way from the scene to the screen. Lengths are the screen's. */
#pragma once

#include "daemon/scene/widget/widget.h"
#include "daemon/view/geometry.h"
#include "daemon/view/motion.h"

/* Beyond this a float no longer tells one pixel from the next. */
#define LENGTH_MAX 1e7F

enum placed_kind {
	PLACED_BOX = WIDGET_BOX,
	PLACED_PICTURE = WIDGET_PICTURE,
	PLACED_GAUGE = WIDGET_GAUGE,
	PLACED_TEXT = WIDGET_TEXT,
	PLACED_TIMER,
	PLACED_KIND_COUNT,
};

extern const char *const placed_kind_names[PLACED_KIND_COUNT];

struct placed {
	enum placed_kind kind;
	uint64_t serial;
	const struct object *object; /* the scene's, or a copy of one that is fading out */
	const struct placement *placement;
	bool plain;
	bool protected; /* or it holds something that is */
	int presses;

	bool is_here; /* the last layout had it, so it belongs to this screen */
	bool shown;
	bool present;       /* shown, or still fading out */
	bool takes_room;    /* present, or it would be if its panel were */
	bool late;          /* its place may change, once some words are laid out */
	const char *advice; /* if it is not shown because a press could not be kept */
	double opacity;
	struct motion motion;

	/* What it shows. */
	const struct image *image;           /* a picture's */
	const char *words;                   /* a text's */
	const struct timer_options *options; /* these two are a timer's, or a gauge's */
	struct timer_view view;
	double value; /* a gauge's */

	/* Where it may be. */
	struct placed *parent;
	bool is_orphan; /* its box is missing */
	struct space_transform space;
	enum anchor anchor; /* ANCHOR_NONE if it is at `point` */
	struct spot point;
	bool scrolls;              /* it is in a world that a camera shows, */
	struct space_point scroll; /* which has moved it this far */
	struct box clip;           /* outside which it is neither drawn nor pressed */
	struct box area; /* that an anchor keeps it inside; in a panel, only its size counts */
	float room;      /* the width that its words should wrap to, if the area is wider */
	float zoom;      /* less than 1 in a panel that is too full */
	bool under_goo;

	/* Where it is. */
	struct spot center;
	struct spot size;
	struct spot caption_size; /* under a timer or a gauge, with the gap above it */
	struct sprite *block;     /* its words or its label; NULL if there is none to draw yet */
	float scroll_window; /* the width that its words run through, or 0 if they stand still */
	float em;            /* of a text */

	/* A box's. */
	bool is_panel;
	bool fits_contents;
	bool is_empty;
	bool only_groups; /* it is inside another and has no looks, so it is not drawn */
	float padding;
	float gap;
	struct placed **contents;
	size_t content_count;
};

/* All zeroes is empty. */
struct placed_list {
	struct placed **items;
	size_t count;
	size_t capacity;
};

void placed_list_add(struct placed_list *list, struct placed *placed);
void placed_list_sort(struct placed_list *list,
		      int (*compare)(const struct placed *a, const struct placed *b));

struct view_layout {
	struct placed_list placed; /* lowest first; a panel is followed by all that is inside it */
	int64_t next_change_ns;    /* with no request; the scene's time while anything moves */
	bool unfinished;           /* there was no time for all the words: lay it out again */
};

struct layout_query {
	enum placed_kind kind;
	const char *pattern;
};

/* How large something is depends on its looks and its fonts, which the renderer has. */
struct measurer {
	void (*measure)(void *data, struct placed *placed); /* sets `size`, and any caption */
	void (*measure_caption)(void *data, struct placed *placed); /* for the size that it has */
	void *data;
};

static inline float placed_unit(const struct placed *placed)
{
	return lesser(placed->size.x, placed->size.y);
}

static inline struct box placed_box(const struct placed *placed)
{
	return box_around(placed->center, placed->size.x / 2, placed->size.y / 2);
}

/* What it takes of a row. */
static inline float placed_cell_width(const struct placed *placed)
{
	return placed->takes_room && !placed->is_empty
		       ? greater(placed->size.x, placed->caption_size.x)
		       : 0;
}

static inline void place_measure(struct placed *placed, const struct measurer *measurer)
{
	measurer->measure(measurer->data, placed);
}

/* From 0 for left to 1 for right. */
static inline float place_justify(int justify)
{
	return justify == JUSTIFY_CENTER ? 0.5F : justify == JUSTIFY_RIGHT;
}

/* What the bars beside a space leave for its world. It has no end where there is no bar. */
struct box place_between_bars(const struct space_transform *space);

/* Works out what follows from the placement alone. What is plain keeps no margin. */
void place_begin(const struct scene *scene, struct placed *placed);

/* The same in a panel, which has this much room inside, and whose space it takes. */
void place_begin_inside(struct placed *placed, struct spot room, float zoom);

/* A length down the screen. A percentage is of the shorter side of the space. */
float place_length(const struct placed *placed, struct length length);

/* The size that it was given, or else this one. A change of it glides. */
struct spot place_size(struct placed *placed, struct size otherwise);

/* How far across and down its box the point lies by which it is placed, from 0 to 1. */
struct spot place_pivot(const struct placed *placed);

/* Sets its centre from its size, as if nothing else were at its anchor. */
void place_alone(struct placed *placed);

/* Moves all of it onto the screen, if its point is there. */
void place_on_screen(struct placed *placed, const struct screen *screen);

/* Moves it back to where it is on its way to its centre. */
void place_glide(struct placed *placed);

/* Moves its edges to whole pixels, so that they are sharp. */
void place_on_pixels(struct placed *placed);

/* What text, pictures, boxes and gauges have in common, and what each of them must provide. */
#pragma once

#include "daemon/scene/image.h"
#include "daemon/scene/option-slots.h"
#include "daemon/scene/widget/presence.h"

enum widget_kind {
	WIDGET_BOX,
	WIDGET_PICTURE,
	WIDGET_GAUGE,
	WIDGET_TEXT,
	WIDGET_KIND_COUNT,
};

/* The first member of each kind's struct. */
struct widget {
	struct object object;
	enum widget_kind kind;
	struct option_set given; /* the options that its client or its style chose */
	bool plain;
	bool classic;
	int64_t for_ns; /* 0 for ever */
	int64_t end_ns; /* when it is removed, or NEVER */
	struct fade fade;
};

/* The renderer chooses the colours and lengths that were not given. */
static inline bool widget_given(const struct widget *widget, int option)
{
	return option_set_has(widget->given, (size_t)option);
}

/* A widget at one moment. Its pointers are valid until the scene next changes. */
struct widget_view {
	bool shown;
	double opacity;         /* takes in its fade and its blink */
	int64_t next_change_ns; /* of what follows; NEVER if only a request changes that */

	const char *words;         /* a text's, with {time} and the clock filled in */
	const struct image *image; /* a picture's; NULL if that has been removed */
	struct timer_view gauge;   /* a gauge, as the timer that it looks like */
	double overflow;           /* the share of a gauge, from 0 to 1, that is over its max */
};

struct widget_type {
	struct object_type object;
	const struct option_table *options;
	const struct option_slot *slots; /* of the options that follow the placement's */
	size_t placement_offset;
	size_t image_offset; /* of the name of the image that it refers to, or 0 */

	/* Each may be NULL. After `apply`, a problem means that the request is rolled back. */
	void (*init)(struct widget *widget);
	int (*apply)(struct widget *widget, const struct options *options, struct problem *problem);
	void (*view)(const struct scene *scene, const struct widget *widget,
		     struct widget_view *view);
	void (*describe)(const struct widget *widget, const struct widget_view *view,
			 struct buffer *fields);
	void (*copied)(struct widget *copy); /* a copy of its bytes must now stand on its own */
};

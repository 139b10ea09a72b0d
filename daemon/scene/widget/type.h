/* What text, pictures, boxes and gauges have in common, and what each of them must provide. */
#pragma once

#include "daemon/scene/image.h"
#include "daemon/scene/option-slots.h"
#include "daemon/scene/timer/timer.h"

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
};

/* The renderer chooses the colours and lengths that were not given. */
static inline bool widget_given(const struct widget *widget, int option)
{
	return option_set_has(widget->given, (size_t)option);
}

struct widget_type {
	struct object_type object;
	const struct option_table *options;
	const struct option_slot *slots; /* of the options that follow the placement's */
	size_t placement_offset;
	size_t image_offset; /* of the name of the image that it refers to, or 0 */

	/* Each may be NULL. After `apply`, a problem means that the request is rolled back. */
	void (*init)(struct widget *widget);
	int (*apply)(struct widget *widget, const struct options *options, struct problem *problem);
	void (*describe)(const struct scene *scene, const struct widget *widget,
			 struct buffer *fields);
};

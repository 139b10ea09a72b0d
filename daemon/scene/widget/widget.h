/* The scene's text, pictures, boxes and gauges, and the requests on them. */
#pragma once

#include "daemon/scene/widget/box.h"
#include "daemon/scene/widget/gauge.h"
#include "daemon/scene/widget/picture.h"
#include "daemon/scene/widget/text.h"

/* One row of the table of kinds serves all four. */
extern const struct scene_kind widgets_kind;

extern const struct widget_type *const widget_types[WIDGET_KIND_COUNT];

/* Of that kind's struct. */
struct object_table *widgets_table(const struct scene *scene, enum widget_kind kind);

/* Creates a widget, or changes the options given. A pattern changes its matches, and creates none.
 */
int widgets_set(struct scene *scene, enum widget_kind kind, const char *pattern,
		const struct options *options, uint64_t owner, struct problem *problem);
/* Keeps draw clients from it, and from the image, the space and the timer that it shows. */
void widget_protect(struct scene *scene, const struct widget *widget);

/* Protects the boxes that hold a persistent timer, since they could move it or hide it. */
void widgets_protect_credit(struct scene *scene);

int widgets_remove(struct scene *scene, enum widget_kind kind, const char *pattern,
		   struct problem *problem);

static inline const struct placement *widget_placement(const struct widget *widget)
{
	return (const void *)((const char *)widget + widget_types[widget->kind]->placement_offset);
}

/* Appends a field for each option that it was given, with its style expanded. */
void widget_format(const struct widget *widget, struct buffer *buffer);

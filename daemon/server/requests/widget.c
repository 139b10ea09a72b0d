/* The requests on text, pictures, boxes and gauges, which differ only in what they report. */
#include <stdlib.h>
#include <string.h>

#include "daemon/memory.h"
#include "daemon/scene/widget/widget.h"
#include "daemon/server/requests/handlers.h"

/* `box` is on the screen, and is reported in the widget's own space. */
static void describe(struct buffer *fields, const struct scene *scene, const void *object,
		     struct box box)
{
	const struct widget *widget = object;
	const struct placement *placement = widget_placement(widget);
	struct widget_view view = widget_view(scene, widget);
	struct space_transform space = spaces_transform(scene, placement->space);

	field_text(fields, "name", widget->object.name);
	field_number(fields, "x", (box.left - space.offset_x) / space.scale_x);
	field_number(fields, "y", (box.top - space.offset_y) / space.scale_y);
	field_number(fields, "width", box_size(box).x / space.scale_x);
	field_number(fields, "height", box_size(box).y / space.scale_y);
	field_boolean(fields, "shown", view.shown);
	if (widget_types[widget->kind]->describe)
		widget_types[widget->kind]->describe(widget, &view, fields);
	if (placement->space[0])
		field_text(fields, "space", placement->space);
}

/* The kind whose noun the request begins with. */
static enum widget_kind kind_of(const struct call *call)
{
	const char *name = call->request->spec->name;
	enum widget_kind kind = 0;

	while (strncmp(name, widget_types[kind]->object.noun, strcspn(name, " ")) != 0)
		kind++;
	return kind;
}

int handle_widget_set(struct call *call)
{
	return widgets_set(call->scene, kind_of(call), call_name(call), &call->request->options,
			   call->client, &call->problem);
}

int handle_widget_remove(struct call *call)
{
	return widgets_remove(call->scene, kind_of(call), call_name(call), &call->problem);
}

struct matches {
	const struct object **objects;
	size_t count;
	size_t capacity;
};

static int add_match(void *object, void *data)
{
	struct matches *matches = data;

	matches->objects = memory_reserve(matches->objects, &matches->capacity, matches->count + 1,
					  sizeof(void *));
	matches->objects[matches->count++] = object;
	return 0;
}

/* A text has a size only once it is laid out, which is done off the loop. */
static int step_describe(struct call *call, void *data)
{
	struct object_table *table = widgets_table(call->scene, kind_of(call));
	bool listing = call->request->spec->flags & FLAG_LISTING;
	struct matches matches = {0};

	if (!listing && !object_table_require(table, call_name(call), &call->problem))
		return -ENOENT;
	object_table_each(table, call_name(call), add_match, &matches, NULL);

	struct box *boxes = memory_new((matches.count + 1) * sizeof(*boxes));
	bool located = renderer_locate(call->services->frame_loop->renderer, call->scene,
				       matches.objects, matches.count, boxes);
	for (size_t i = 0; located && i < matches.count; i++)
		describe(listing ? call_item(call) : call_ok(call), call->scene, matches.objects[i],
			 boxes[i]);
	free(boxes);
	free(matches.objects);
	if (!located)
		call_set_timeout(call, 5 * NS_PER_MS);
	return located ? 0 : CALL_WAIT;
}

int handle_widget_get(struct call *call)
{
	return call_continue(call, step_describe, NULL, NULL);
}

int handle_widget_list(struct call *call)
{
	return call_continue(call, step_describe, NULL, NULL);
}

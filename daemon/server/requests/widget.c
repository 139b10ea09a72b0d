/* The requests on text, pictures, boxes and gauges, which differ only in what they report. */
#include "daemon/scene/widget/widget.h"
#include "daemon/server/requests/handlers.h"

static void describe(struct buffer *fields, const struct scene *scene, const void *object)
{
	const struct widget *widget = object;
	const struct placement *placement = widget_placement(widget);
	struct widget_view view = widget_view(scene, widget);

	field_text(fields, "name", widget->object.name);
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

int handle_widget_get(struct call *call)
{
	return call_get(call, widgets_table(call->scene, kind_of(call)), describe);
}

int handle_widget_list(struct call *call)
{
	return call_list(call, widgets_table(call->scene, kind_of(call)), describe);
}

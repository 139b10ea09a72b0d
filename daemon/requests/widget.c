/* The requests on text, pictures, boxes and gauges, which differ only in what they report. */
#include <assert.h>
#include <stdlib.h>
#include <string.h>

#include "common/clock.h"
#include "daemon/memory.h"
#include "daemon/requests/handlers.h"
#include "daemon/scene/widget/panels.h"
#include "daemon/scene/widget/widget.h"

/* Its rectangle is reported in its own space, or in that of its panel. */
static void describe(struct buffer *fields, const struct scene *scene, const struct placed *placed)
{
	const struct widget *widget = (const struct widget *)placed->object;
	const struct placement *placement = placed->placement;
	struct space_transform space = placed->space;
	struct box box = placed_box(placed);

	field_text(fields, "name", widget->object.name);
	field_number(fields, "x", (box.left - space.offset_x) / space.scale_x);
	field_number(fields, "y", (box.top - space.offset_y) / space.scale_y);
	field_number(fields, "width", box_size(box).x / space.scale_x);
	field_number(fields, "height", box_size(box).y / space.scale_y);
	field_boolean(fields, "shown", placed->shown);
	if (widget_types[widget->kind]->describe)
		widget_types[widget->kind]->describe(scene, widget, fields);
	field_optional_text(fields, "space", placement->space);
	field_optional_text(fields, "screen", placement->screen);
	field_optional_text(fields, "in", placement->in);
	if (placed->advice)
		field_text(fields, "reason", placed->advice);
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
	if (panels_check(call->scene, kind_of(call) == WIDGET_BOX ? call_name(call) : NULL,
			 &call->request->options, &call->problem))
		return call->problem.error;
	return widgets_set(call->scene, kind_of(call), call_name(call), &call->request->options,
			   call->caller->connection, &call->problem);
}

int handle_widget_remove(struct call *call)
{
	return widgets_remove(call->scene, kind_of(call), call_name(call), &call->problem);
}

enum {
	STEP_BYTES = 1 << 20,
	STEP_NS = 5 * NS_PER_MS, /* a clock can be slow to fill in, and still be short */
};

struct description {
	struct call *call;
	struct frame_waiter waiter;
	char next_name[LIMIT_NAME_BYTES + 1];
	size_t end_bytes; /* these two end the present step */
	int64_t end_ns;
};

static const struct placed *find_placed(struct frame_loop *frame_loop, const struct widget *widget)
{
	const struct placed *placed = NULL;

	FOR_EACH_SCREEN(screen, frame_loop)
		if (!placed || !placed->is_here)
			placed = view_find(renderer_view(screen->renderer),
					   (enum placed_kind)widget->kind, widget->object.name);
	return placed;
}

/* Whether the last layout still tells where it is, so that a run of `get`s needs only one. */
static bool is_laid_out(struct frame_loop *frame_loop, const struct widget *widget)
{
	FOR_EACH_SCREEN(screen, frame_loop)
		if (screen->laid_out_until_ns <= frame_loop->scene->now_ns)
			return false;

	const struct placed *placed = find_placed(frame_loop, widget);
	return placed && placed->object == &widget->object && placed->is_here && !placed->late;
}

/* A text has a size only once its words are laid out, which is done off the loop. */
static int describe_match(void *object, void *data)
{
	struct description *description = data;
	struct call *call = description->call;
	const struct widget *widget = object;
	const struct placed *placed = find_placed(call->services->frame_loop, widget);

	assert(placed); /* there is always a screen, and its layout has placed every match */
	if (placed->late || call->reply->length > description->end_bytes ||
	    (description->end_ns && clock_now_ns() > description->end_ns)) {
		memcpy(description->next_name, widget->object.name, sizeof(description->next_name));
		return placed->late ? CALL_WAIT : CALL_AGAIN;
	}
	if (!description->end_ns)
		description->end_ns = clock_now_ns() + STEP_NS;
	describe(call->request->spec->flags & FLAG_LISTING ? call_item(call) : call_ok(call),
		 call->scene, placed);
	return 0;
}

static int step_describe(struct call *call, void *data)
{
	struct description *description = data;
	struct frame_loop *frame_loop = call->services->frame_loop;
	struct object_table *table = widgets_table(call->scene, kind_of(call));
	struct layout_query query = {(enum placed_kind)kind_of(call), call_name(call)};

	if (!(call->request->spec->flags & FLAG_LISTING)) {
		const struct widget *widget =
			object_table_require(table, query.pattern, &call->problem);

		if (!widget)
			return -ENOENT;
		if (is_laid_out(frame_loop, widget)) {
			describe(call_ok(call), call->scene, find_placed(frame_loop, widget));
			return 0;
		}
	}

	bool unfinished = false;
	FOR_EACH_SCREEN(screen, frame_loop)
		unfinished |= screen_loop_lay_out(screen, &query)->unfinished;
	description->end_bytes = call->reply->length + STEP_BYTES;
	description->end_ns = 0;

	int result = object_table_each_from(table, query.pattern, description->next_name,
					    describe_match, description);
	if (result == CALL_WAIT && !unfinished) {
		frame_loop_wait(frame_loop, &description->waiter);
		return CALL_WAIT;
	}
	return result ? call_again(call) : 0;
}

static void finish_description(void *data)
{
	struct description *description = data;

	frame_loop_stop_waiting(&description->waiter);
	free(description);
}

int handle_widget_get(struct call *call)
{
	struct description description = {call, .waiter = {call_wake, .data = call}};

	return call_continue(call, step_describe, finish_description,
			     memory_copy(&description, sizeof(description)));
}

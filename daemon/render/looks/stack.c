#include "daemon/render/looks/stack.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "daemon/memory.h"
#include "daemon/render/looks/box.h"
#include "daemon/render/looks/line-up.h"
#include "daemon/render/looks/looks.h"
#include "daemon/render/looks/picture.h"
#include "daemon/render/looks/text.h"
#include "daemon/render/looks/timer.h"
#include "daemon/scene/widget/widget.h"

static const struct look *const widget_looks[WIDGET_KIND_COUNT] = {
	[WIDGET_BOX] = &box_look,
	[WIDGET_PICTURE] = &picture_look,
	[WIDGET_GAUGE] = &gauge_look,
	[WIDGET_TEXT] = &text_look,
};

static struct placed *append(struct sketch *sketch)
{
	sketch->placed = memory_reserve(sketch->placed, &sketch->placed_capacity,
					sketch->placed_count + 1, sizeof(*sketch->placed));
	return &sketch->placed[sketch->placed_count++];
}

static void collect_timer(const struct timer *timer, const struct timer_view *view, double opacity,
			  void *data)
{
	struct sketch *sketch = data;
	struct placed *placed = append(sketch);

	*placed = (struct placed){&timer_look,
				  &timer->object,
				  &timer->options.placement,
				  opacity,
				  .options = &timer->options,
				  .view = *view};
	place_begin(sketch->scene, placed, timer->options.plain);
	placed->look->measure(sketch, placed);
}

static void measure_widget(struct sketch *sketch, const struct widget *widget,
			   const struct widget_view *view, struct placed *placed)
{
	*placed = (struct placed){widget_looks[widget->kind], &widget->object,
				  widget_placement(widget),   view->opacity,
				  .image = view->image,       .words = view->words};
	if (widget->kind == WIDGET_GAUGE) {
		const struct gauge_widget *gauge = (const struct gauge_widget *)widget;

		placed->options = &gauge->options;
		placed->view = view->gauge;
		placed->overflow = view->overflow;
		placed->overflow_color = gauge->overflow_color;
	}
	place_begin(sketch->scene, placed, widget->plain);
	placed->look->measure(sketch, placed);
}

static void collect_widget(const struct widget *widget, const struct widget_view *view, void *data)
{
	measure_widget(data, widget, view, append(data));
}

static int compare_groups(const struct placed *a, const struct placed *b)
{
	if (!a->lines_up || !b->lines_up)
		return a->lines_up - b->lines_up;
	if (a->anchor != b->anchor)
		return (int)a->anchor - (int)b->anchor;
	return strcmp(a->placement->space, b->placement->space);
}

static int by_height(const void *first, const void *second)
{
	const struct placed *a = first;
	const struct placed *b = second;

	if (a->placement->z != b->placement->z)
		return a->placement->z < b->placement->z ? -1 : 1;
	if (a->look != b->look)
		return (int)a->look->layer - (int)b->look->layer;
	return strcmp(a->object->name, b->object->name);
}

static int by_group(const void *first, const void *second)
{
	const struct placed *a = first;
	const struct placed *b = second;
	int order = compare_groups(a, b);

	if (!order && !a->lines_up)
		return by_height(a, b);
	order = order ? order : strcmp(a->object->name, b->object->name);
	return order ? order : (int)a->look->layer - (int)b->look->layer;
}

static void sort(struct sketch *sketch, int (*compare)(const void *, const void *))
{
	for (size_t i = 1; i < sketch->placed_count; i++) {
		if (compare(&sketch->placed[i - 1], &sketch->placed[i]) > 0) {
			qsort(sketch->placed, sketch->placed_count, sizeof(*sketch->placed),
			      compare);
			return;
		}
	}
}

static void place_all(struct sketch *sketch)
{
	sketch->placed_count = 0;
	sketch_changes_at(sketch, widgets_each_shown(sketch->scene, collect_widget, sketch));
	sketch_changes_at(sketch, timers_each_present(sketch->scene, collect_timer, sketch));
	sort(sketch, by_group);

	struct placed *all = sketch->placed;
	size_t count = sketch->placed_count;
	for (size_t first = 0, end; first < count; first = end) {
		for (end = first + 1; end < count && !compare_groups(&all[first], &all[end]);)
			end++;
		if (all[first].lines_up)
			line_up(sketch, all + first, end - first);
	}
}

/* What is hidden for a while is not laid out or scaled again when it comes back. */
static void keep_hidden_sprites(struct sketch *sketch, enum widget_kind kind)
{
	FOR_EACH_OBJECT(const struct widget, widget, widgets_table(sketch->scene, kind))
		if (!fade_is_present(&widget->fade))
			sprites_keep(sketch->sprites,
				     subject_of(widget_looks[kind]->layer, widget->object.serial));
}

void sketch_stack(struct sketch *sketch)
{
	place_all(sketch);
	sort(sketch, by_height);
	for (size_t i = 0; i < sketch->placed_count; i++) {
		const struct placed *placed = &sketch->placed[i];
		uint8_t opacity = (uint8_t)lround(placed->opacity * 255);

		figures_begin(sketch->figures, placed_subject(placed), opacity);
		if (opacity > 0)
			placed->look->add_figures(sketch, placed);
		else if (placed->image)
			sprites_keep(sketch->sprites, placed_subject(placed));
	}
	keep_hidden_sprites(sketch, WIDGET_PICTURE);
	keep_hidden_sprites(sketch, WIDGET_TEXT);
}

static int by_address(const void *first, const void *second)
{
	uintptr_t a = (uintptr_t)((const struct placed *)first)->object;
	uintptr_t b = (uintptr_t)((const struct placed *)second)->object;

	return (a > b) - (a < b);
}

void stack_locate(struct sketch *sketch, const struct object *const *widgets, size_t count,
		  struct box *boxes)
{
	bool any_lines_up = false;

	/* Only the place of a gauge at an anchor depends on the others. */
	for (size_t i = 0; i < count && !any_lines_up; i++) {
		const struct widget *widget = (const struct widget *)widgets[i];
		struct placed alone;

		if (widget->kind != WIDGET_GAUGE)
			continue;
		struct widget_view view = widget_view(sketch->scene, widget);
		measure_widget(sketch, widget, &view, &alone);
		any_lines_up = alone.lines_up;
	}
	sketch->placed_count = 0;
	if (any_lines_up)
		place_all(sketch);
	sort(sketch, by_address);
	for (size_t i = 0; i < count; i++) {
		const struct widget *widget = (const struct widget *)widgets[i];
		struct placed alone = {.object = widgets[i]};
		const struct placed *shown = NULL;

		if (sketch->placed_count > 0)
			shown = bsearch(&alone, sketch->placed, sketch->placed_count, sizeof(alone),
					by_address);
		if (!shown) {
			struct widget_view view = widget_view(sketch->scene, widget);

			measure_widget(sketch, widget, &view, &alone);
		}
		boxes[i] = placed_box(shown ? shown : &alone);
	}
}

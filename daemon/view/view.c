#include "daemon/view/view.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "daemon/memory.h"
#include "daemon/view/line-up.h"
#include "daemon/view/panel.h"
#include "daemon/view/tracker.h"

struct view {
	struct tracker *tracker;
	struct view_layout layout;
	struct placed_list lined_up;

	struct press_area *areas;
	size_t area_count;
	size_t area_capacity;
	enum modal modal[2]; /* without the objects of draw clients, and with them */
};

struct view *view_create(void)
{
	struct view *view = memory_new(sizeof(*view));

	view->tracker = tracker_create();
	return view;
}

void view_destroy(struct view *view)
{
	if (!view)
		return;
	tracker_destroy(view->tracker);
	free(view->layout.placed.items);
	free(view->lined_up.items);
	free(view->areas);
	free(view);
}

/* Measures each object that is in no panel, with its contents, and puts it where it asks to be. */
static void place_outermost(struct view *view, const struct scene *scene,
			    const struct measurer *measurer)
{
	struct placed **all = view->layout.placed.items;
	size_t count = view->layout.placed.count;

	view->lined_up.count = 0;
	for (size_t first = 0, end; first < count; first = end) {
		struct placed *placed = all[first];

		for (end = first + 1; end < count && all[end]->parent;)
			end++;
		place_begin(scene, placed);
		if (placed->is_panel)
			panel_measure(all + first, end - first, measurer);
		else
			place_measure(placed, measurer);
		place_alone(placed);
		if (placed->fits_contents)
			place_on_screen(placed, &scene->screen);
		if (placed->options && placed->takes_room && placed->anchor != ANCHOR_NONE &&
		    !placed->placement->size.full)
			placed_list_add(&view->lined_up, placed);
	}
	line_up(&view->lined_up, measurer);
}

/* A panel comes before its contents, so it has its place by the time that they need it. */
static void place_contents(struct view_layout *layout, int64_t now_ns)
{
	for (size_t i = 0; i < layout->placed.count; i++) {
		struct placed *placed = layout->placed.items[i];

		if (placed->parent) {
			placed->late |= placed->parent->late;
			placed->clip = placed->parent->clip;
		} else {
			place_glide(placed);
		}
		if (!placed->options && placed->size.x > 0)
			place_on_pixels(placed);
		if (placed->is_panel)
			panel_arrange(placed);
		if (placed->motion.gliding)
			layout->next_change_ns = now_ns;
	}
}

static void add_area(struct view *view, const struct placed *placed)
{
	struct press_area area = {
		.id = placed->object->serial,
		.kind = placed_kind_names[placed->kind],
		.box = box_common(placed_box(placed), placed->clip),
		.shared = placed->placement->pressable == PRESSABLE_SHARED,
		.is_tainted = placed->object->is_tainted,
		.by_draw_client = placed->object->changed_by_draw_client,
	};

	if (box_is_empty(area.box))
		return;
	memcpy(area.name, placed->object->name, sizeof(area.name));
	view->areas = memory_reserve(view->areas, &view->area_capacity, view->area_count + 1,
				     sizeof(area));
	view->areas[view->area_count++] = area;
}

static void note_what_takes_input(struct view *view)
{
	enum modal *modal = view->modal;

	modal[false] = modal[true] = MODAL_NO;
	view->area_count = 0;
	for (size_t i = 0; i < view->layout.placed.count; i++) {
		const struct placed *placed = view->layout.placed.items[i];
		enum modal wanted = placed->shown ? (enum modal)placed->placement->modal : MODAL_NO;

		if (!placed->object->changed_by_draw_client)
			modal[false] = MAX(modal[false], wanted);
		modal[true] = MAX(modal[true], wanted);
		if (placed->shown && placed->placement->pressable)
			add_area(view, placed);
	}
}

const struct view_layout *view_lay_out(struct view *view, const struct scene *scene,
				       const struct measurer *measurer,
				       const struct layout_query *query)
{
	tracker_update(view->tracker, scene, query, &view->layout);
	place_outermost(view, scene, measurer);
	place_contents(&view->layout, scene->now_ns);
	note_what_takes_input(view);
	return &view->layout;
}

const struct placed *view_find(const struct view *view, enum placed_kind kind, const char *name)
{
	return tracker_find(view->tracker, kind, name);
}

const struct press_area *view_pressable_at(const struct view *view, double x, double y)
{
	for (size_t i = view->area_count; i-- > 0;) {
		struct box box = view->areas[i].box;

		if (x >= box.left && x < box.right && y >= box.top && y < box.bottom)
			return &view->areas[i];
	}
	return NULL;
}

const struct press_area *view_pressables(const struct view *view, size_t *count)
{
	*count = view->area_count;
	return view->areas;
}

enum modal view_modal(const struct view *view, bool with_draw_clients)
{
	return view->modal[with_draw_clients];
}

void view_set_pressed(struct view *view, const struct press_area *area, bool down)
{
	for (enum placed_kind kind = 0; kind < PLACED_KIND_COUNT; kind++) {
		struct placed *placed = tracker_find(view->tracker, kind, area->name);

		if (placed && placed->serial == area->id && (down || placed->presses > 0))
			placed->presses += down ? 1 : -1;
	}
}

#include "daemon/render/looks/stack.h"

#include <math.h>

#include "daemon/render/looks/looks.h"
#include "daemon/render/looks/palette.h"
#include "daemon/render/looks/timer-caption.h"

/* Above the parts that any look has. */
#define PART_PRESSED 255

static const struct look *const looks[PLACED_KIND_COUNT] = {
	[PLACED_BOX] = &box_look,     [PLACED_PICTURE] = &picture_look,
	[PLACED_GAUGE] = &timer_look, [PLACED_TIMER] = &timer_look,
	[PLACED_TEXT] = &text_look,
};

static void measure_with(struct sketch *sketch, struct placed *placed,
			 void (*measure)(struct sketch *sketch, struct placed *placed))
{
	size_t late_before = sketch->used.late;

	measure(sketch, placed);
	placed->late |= sketch->used.late > late_before;
}

static void measure(void *sketch, struct placed *placed)
{
	measure_with(sketch, placed, looks[placed->kind]->measure);
}

static void measure_caption(void *sketch, struct placed *placed)
{
	measure_with(sketch, placed, caption_measure);
}

const struct view_layout *stack_lay_out(struct sketch *sketch, const struct layout_query *query)
{
	return view_lay_out(sketch->view, sketch->scene,
			    &(struct measurer){measure, measure_caption, sketch}, query);
}

/* A tint and a rim, which show on a light object as on a dark one. */
static void add_pressed(struct sketch *sketch, const struct placed *placed)
{
	struct contour outline = looks[placed->kind]->outline(placed);
	float rim = greater(place_length(placed, (struct length){0.4, true}), 1);

	figures_begin_part(sketch->figures, PART_PRESSED);
	face_add_flat(sketch->figures, placed->center, outline, pixel_from_color(COLOR_PRESSED));
	face_add_flat(sketch->figures, placed->center, contour_wall(outline, rim),
		      pixel_from_color(COLOR_PRESSED | 0xff));
}

/* What is hidden for a while is not laid out or scaled again when it comes back. */
static void keep_sprites(struct sketch *sketch, enum widget_kind kind)
{
	FOR_EACH_OBJECT(const struct object, object, widgets_table(sketch->scene, kind))
		sprites_keep(sketch->sprites, object->serial);
}

void sketch_stack(struct sketch *sketch)
{
	const struct view_layout *layout = stack_lay_out(sketch, NULL);

	sketch_changes_at(sketch, layout->next_change_ns);
	sketch->unfinished = layout->unfinished;
	for (size_t i = 0; i < layout->placed.count; i++) {
		const struct placed *placed = layout->placed.items[i];
		uint8_t opacity = (uint8_t)lround(placed->opacity * 255);

		if (opacity == 0)
			continue;
		figures_begin(sketch->figures, placed->serial, opacity, placed->clip);
		looks[placed->kind]->add_figures(sketch, placed);
		if (placed->presses > 0 && placed->size.x > 0)
			add_pressed(sketch, placed);
	}
	keep_sprites(sketch, WIDGET_PICTURE);
	keep_sprites(sketch, WIDGET_TEXT);
}

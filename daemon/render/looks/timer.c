/* Which timers are on show, how large, where, and in what order. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "daemon/memory.h"
#include "daemon/render/looks/looks.h"
#include "daemon/render/looks/timer-caption.h"
#include "daemon/scene/pointer/pointer.h"
#include "daemon/scene/space.h"
#include "daemon/scene/timer/timers.h"

/* Beyond this a float no longer tells one pixel from the next. */
#define LENGTH_MAX 1e7F

/* Anchored timers keep this share of the shorter side from the edge, even with no safe area. */
#define MARGIN 0.02

static float side_of(struct length length, double scale, const struct space_transform *space)
{
	double shorter = fmin(space->width * space->scale_x, space->height * space->scale_y);
	double side =
		length.percent ? round(length_resolve(length, shorter)) : length.amount * scale;

	return between((float)side, 0.01F, LENGTH_MAX);
}

static struct spot size_of(const struct timer_options *options, const struct space_transform *space)
{
	struct size size = options->placement.size;

	if (options->shape == SHAPE_BAR && !timer_options_given(options, TIMER_OPTION_SIZE))
		size = (struct size){.width = {48, true}, .height = {7, true}};
	return (struct spot){side_of(size.width, space->scale_x, space),
			     side_of(size.height, space->scale_y, space)};
}

static struct box area_of(const struct screen *screen, const struct space_transform *space,
			  bool plain)
{
	double least = plain ? 0 : round(fmin(screen->width, screen->height) * MARGIN);
	double margin_x = fmax(ceil(screen->width * screen->safe_area), least);
	double margin_y = fmax(ceil(screen->height * screen->safe_area), least);

	return (struct box){
		(float)fmax(space->offset_x, margin_x),
		(float)fmax(space->offset_y, margin_y),
		(float)fmin(space->offset_x + space->width * space->scale_x,
			    screen->width - margin_x),
		(float)fmin(space->offset_y + space->height * space->scale_y,
			    screen->height - margin_y),
	};
}

static void position(const struct scene *scene, struct placed_timer *placed,
		     const struct space_transform *space)
{
	const struct timer_options *options = &placed->timer->options;
	const struct pointer *pointer = options->placement.follow[0]
						? pointers_find(scene, options->placement.follow)
						: NULL;
	struct point at = options->placement.at.point;

	placed->anchor = pointer ? ANCHOR_NONE : options->placement.at.anchor;
	placed->under_goo = pointer && pointer->visible;
	placed->center = (struct spot){
		(float)(length_resolve(at.x, space->width) * space->scale_x + space->offset_x),
		(float)(length_resolve(at.y, space->height) * space->scale_y + space->offset_y)};
	if (pointer)
		placed->center = (struct spot){(float)pointer->x, (float)pointer->y};
}

static void collect(struct sketch *sketch, const struct timer *timer, const struct timer_view *view)
{
	const struct scene *scene = sketch->scene;
	struct space_transform space = spaces_transform(scene, timer->options.placement.space);

	sketch->timers = memory_reserve(sketch->timers, &sketch->timer_capacity,
					sketch->timer_count + 1, sizeof(*sketch->timers));

	struct placed_timer *placed = &sketch->timers[sketch->timer_count++];
	*placed = (struct placed_timer){
		timer, *view, .area = area_of(&scene->screen, &space, timer->options.plain),
		.size = size_of(&timer->options, &space)};
	position(scene, placed, &space);
	caption_measure(sketch, placed);
}

static int compare_groups(const struct placed_timer *a, const struct placed_timer *b)
{
	if (a->anchor != b->anchor)
		return (int)a->anchor - (int)b->anchor;
	return a->anchor ? strcmp(a->timer->options.placement.space,
				  b->timer->options.placement.space)
			 : 0;
}

static int by_group(const void *first, const void *second)
{
	const struct placed_timer *a = first;
	const struct placed_timer *b = second;
	int order = compare_groups(a, b);

	return order ? order : strcmp(a->timer->object.name, b->timer->object.name);
}

static int by_height(const void *first, const void *second)
{
	const struct timer *a = ((const struct placed_timer *)first)->timer;
	const struct timer *b = ((const struct placed_timer *)second)->timer;

	if (a->options.placement.z != b->options.placement.z)
		return a->options.placement.z < b->options.placement.z ? -1 : 1;
	return strcmp(a->object.name, b->object.name);
}

static void sort(struct placed_timer *timers, size_t count,
		 int (*compare)(const void *, const void *))
{
	for (size_t i = 1; i < count; i++) {
		if (compare(&timers[i - 1], &timers[i]) > 0) {
			qsort(timers, count, sizeof(*timers), compare);
			return;
		}
	}
}

void sketch_timers(struct sketch *sketch)
{
	sketch->timer_count = 0;
	FOR_EACH_OBJECT(const struct timer, timer, timers_table(sketch->scene)) {
		if (!timer_may_show(timer, sketch->scene->now_ns))
			continue;

		struct timer_view view = timer_view(timer, sketch->scene->now_ns);
		sketch_changes_at(sketch, view.next_change_ns);
		if (view.shown)
			collect(sketch, timer, &view);
	}

	size_t count = sketch->timer_count;
	struct placed_timer *timers = sketch->timers;
	sort(timers, count, by_group);
	for (size_t first = 0, end; first < count; first = end) {
		for (end = first + 1; end < count && !compare_groups(&timers[first], &timers[end]);)
			end++;
		if (timers[first].anchor != ANCHOR_NONE)
			timers_line_up(sketch, timers + first, end - first);
	}
	sort(timers, count, by_height);
	for (size_t i = 0; i < count; i++)
		timer_add_figures(sketch, &timers[i]);
}

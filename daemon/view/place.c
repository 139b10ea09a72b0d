#include "daemon/view/place.h"

#include <math.h>
#include <stdlib.h>

#include "daemon/memory.h"
#include "daemon/scene/pointer/pointer.h"

/* What is anchored keeps this share of the shorter side from the edge, even with no safe area. */
#define MARGIN 0.02

const char *const placed_kind_names[] = {
	[PLACED_BOX] = "box",     [PLACED_PICTURE] = "picture", [PLACED_GAUGE] = "gauge",
	[PLACED_TIMER] = "timer", [PLACED_TEXT] = "text",
};

void placed_list_add(struct placed_list *list, struct placed *placed)
{
	list->items = memory_reserve(list->items, &list->capacity, list->count + 1, sizeof(void *));
	list->items[list->count++] = placed;
}

typedef int (*comparison)(const struct placed *a, const struct placed *b);

static int compare_items(const void *a, const void *b, void *compare)
{
	return (*(comparison *)compare)(*(struct placed *const *)a, *(struct placed *const *)b);
}

void placed_list_sort(struct placed_list *list, comparison compare)
{
	size_t sorted = 1;

	while (sorted < list->count && compare(list->items[sorted - 1], list->items[sorted]) <= 0)
		sorted++;
	if (sorted < list->count)
		qsort_r(list->items, list->count, sizeof(void *), compare_items, &compare);
}

static struct box whole_space(const struct space_transform *space)
{
	return (struct box){(float)space->offset_x, (float)space->offset_y,
			    (float)(space->offset_x + space->width * space->scale_x),
			    (float)(space->offset_y + space->height * space->scale_y)};
}

static struct box area_of(const struct screen *screen, const struct space_transform *space,
			  bool plain)
{
	double least = plain ? 0 : round(fmin(screen->width, screen->height) * MARGIN);
	float x = (float)fmax(ceil(screen->width * screen->safe_area), least);
	float y = (float)fmax(ceil(screen->height * screen->safe_area), least);

	return box_common(whole_space(space),
			  (struct box){x, y, (float)screen->width - x, (float)screen->height - y});
}

/* The width that it can have, about its point, before it meets an edge of the screen. */
static float room_at_point(const struct placed *placed, float width)
{
	float pivot = place_pivot(placed).x;
	float x = placed->point.x;

	if (placed->anchor != ANCHOR_NONE || x < 0 || x > width)
		return INFINITY;
	return floorf(lesser(pivot > 0 ? x / pivot : INFINITY,
			     pivot < 1 ? (width - x) / (1 - pivot) : INFINITY));
}

void place_begin(const struct scene *scene, struct placed *placed)
{
	const struct placement *placement = placed->placement;
	const struct pointer *pointer =
		placement->follow[0] ? pointers_find(scene, placement->follow) : NULL;
	struct space_transform space = spaces_transform(scene, placement->space);
	struct point at = placement->at.point;

	placed->space = space;
	placed->area = placement->size.full ? whole_space(&space)
					    : area_of(&scene->screen, &space, placed->plain);
	placed->anchor = pointer ? ANCHOR_NONE : placement->at.anchor;
	placed->zoom = 1;
	placed->fits_contents = placed->only_groups = placed->is_empty = false;
	placed->under_goo = pointer && pointer->visible;
	placed->point = (struct spot){
		(float)(length_resolve(at.x, space.width) * space.scale_x + space.offset_x),
		(float)(length_resolve(at.y, space.height) * space.scale_y + space.offset_y)};
	if (pointer)
		placed->point = (struct spot){(float)pointer->x, (float)pointer->y};
	placed->room = pointer ? INFINITY : room_at_point(placed, (float)scene->screen.width);
}

void place_begin_inside(struct placed *placed, struct spot room, float zoom)
{
	placed->space = placed->parent->space;
	placed->area = (struct box){0, 0, room.x, room.y};
	placed->anchor = ANCHOR_CENTER;
	placed->room = INFINITY;
	placed->zoom = zoom;
	placed->under_goo = placed->fits_contents = placed->only_groups = placed->is_empty = false;
}

static float side_of(const struct placed *placed, struct length length, double scale)
{
	const struct space_transform *space = &placed->space;
	double shorter = fmin(space->width * space->scale_x, space->height * space->scale_y);
	double side =
		length.percent ? round(length_resolve(length, shorter)) : length.amount * scale;

	return between((float)side, 0, LENGTH_MAX);
}

float place_length(const struct placed *placed, struct length length)
{
	return side_of(placed, length, placed->space.scale_y) * placed->zoom;
}

struct spot place_size(struct placed *placed, struct size otherwise)
{
	bool given = placement_given(placed->placement, PLACEMENT_OPTION_SIZE);
	struct size size = given ? placed->placement->size : otherwise;
	struct spot sides = box_size(placed->area);

	if (!size.full)
		sides = (struct spot){side_of(placed, size.width, placed->space.scale_x),
				      side_of(placed, size.height, placed->space.scale_y)};
	return (struct spot){
		greater((float)motion_glide(&placed->motion, GLIDE_WIDTH, sides.x) * placed->zoom,
			0.01F),
		greater((float)motion_glide(&placed->motion, GLIDE_HEIGHT, sides.y) * placed->zoom,
			0.01F)};
}

struct spot place_pivot(const struct placed *placed)
{
	int index =
		(int)(placed->anchor ? placed->anchor : (enum anchor)placed->placement->align) - 1;
	int row = index / 3;

	return (struct spot){(float)(index % 3) / 2, (float)row / 2};
}

/* What is too large for the margins, but not for the space, gives them up and stays whole. */
static float anchored(float pivot, float size, float low, float high, float least, float most)
{
	float start = low + (high - low - size) * pivot;

	return (size <= most - least ? between(start, least, most - size) : start) + size / 2;
}

void place_alone(struct placed *placed)
{
	struct spot pivot = place_pivot(placed);
	struct spot size = placed->size;
	struct box area = placed->area;
	struct box whole = whole_space(&placed->space);

	if (placed->anchor == ANCHOR_NONE)
		placed->center = (struct spot){placed->point.x + size.x * (0.5F - pivot.x),
					       placed->point.y + size.y * (0.5F - pivot.y)};
	else
		placed->center = (struct spot){
			anchored(pivot.x, size.x, area.left, area.right, whole.left, whole.right),
			anchored(pivot.y, size.y, area.top, area.bottom, whole.top, whole.bottom)};
}

void place_on_screen(struct placed *placed, const struct screen *screen)
{
	struct spot point = placed->point;
	struct spot whole = {(float)screen->width, (float)screen->height};
	struct spot half = {placed->size.x / 2, placed->size.y / 2};

	if (point.x >= 0 && point.x <= whole.x && point.y >= 0 && point.y <= whole.y)
		placed->center = (struct spot){between(placed->center.x, half.x, whole.x - half.x),
					       between(placed->center.y, half.y, whole.y - half.y)};
}

/* What glides is the point by which it is placed, which a change of size leaves where it is. */
static float glide_center(struct motion *motion, int axis, float center, float size, float pivot)
{
	double point = motion_glide(motion, GLIDE_X + axis,
				    round((center + size * (pivot - 0.5)) * 64) / 64);
	double share = motion_glide(motion, GLIDE_PIVOT_X + axis, pivot);

	return motion->gliding ? (float)(point - size * (share - 0.5)) : center;
}

void place_glide(struct placed *placed)
{
	struct spot pivot = place_pivot(placed);

	placed->center.x =
		glide_center(&placed->motion, 0, placed->center.x, placed->size.x, pivot.x);
	placed->center.y =
		glide_center(&placed->motion, 1, placed->center.y, placed->size.y, pivot.y);
}

static float nearest_pixel(float position)
{
	return floorf(position + 0.5F);
}

void place_on_pixels(struct placed *placed)
{
	struct box exact = placed_box(placed);
	struct box box = {nearest_pixel(exact.left), nearest_pixel(exact.top),
			  nearest_pixel(exact.right), nearest_pixel(exact.bottom)};

	box.right = greater(box.right, box.left + 1);
	box.bottom = greater(box.bottom, box.top + 1);
	placed->center = box_center(box);
	placed->size = box_size(box);
}

#include "daemon/view/place.h"

#include <math.h>
#include <stdlib.h>

#include "daemon/memory.h"
#include "daemon/scene/sight/cone.h"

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
	double left = space->offset_x - space->scroll.x;
	double top = space->offset_y - space->scroll.y;

	return (struct box){(float)left, (float)top, (float)(left + space->width * space->scale_x),
			    (float)(top + space->height * space->scale_y)};
}

struct box place_between_bars(const struct space_transform *space)
{
	struct box whole = whole_space(space);
	struct box box = BOX_EVERYWHERE;

	/* In whole pixels, and at least one. A space is centred, so its bars come in pairs. */
	if (whole.left >= 0.5F) {
		box.left = roundf(whole.left);
		box.right = greater(roundf(whole.right), box.left + 1);
	}
	if (whole.top >= 0.5F) {
		box.top = roundf(whole.top);
		box.bottom = greater(roundf(whole.bottom), box.top + 1);
	}
	return box;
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

	if (placed->anchor != ANCHOR_NONE || placed->scrolls || x < 0 || x > width)
		return INFINITY;
	return floorf(lesser(pivot > 0 ? x / pivot : INFINITY,
			     pivot < 1 ? (width - x) / (1 - pivot) : INFINITY));
}

/* Sets where the pointer, target or cone of that name is on the screen, and the space it is in. */
static bool find_followed(const struct scene *scene, const char *name, struct space_point *point,
			  struct space_transform *space)
{
	const struct pointer *pointer = pointers_find(scene, name);
	const struct target *target = object_table_find(&targets_of(scene)->table, name);
	const struct cone *cone = object_table_find(&cones_of(scene)->table, name);

	if (pointer) {
		*space = spaces_transform(scene, pointer->by_client ? pointer->look.space : "");
		*point = (struct space_point){pointer->x, pointer->y};
	} else if (target || cone) {
		const struct placement *placement = target ? &target->placement : &cone->placement;

		*space = spaces_transform(scene, placement->space);
		*point = space_to_screen(space, placement_point(scene, placement));
	}
	return pointer || target || cone;
}

static struct space_point step_on_screen(const struct space_transform *space, struct point step)
{
	return (struct space_point){length_resolve(step.x, space->width) * space->scale_x,
				    length_resolve(step.y, space->height) * space->scale_y};
}

/* A point is in the world, and moves with the camera. Anchors and percentages are of the picture.
 */
void place_begin(const struct scene *scene, struct placed *placed)
{
	const struct placement *placement = placed->placement;
	const struct pointer *pointer = pointers_find(scene, placement->follow);
	struct space_transform space = spaces_transform(scene, placement->space);
	struct space_transform world = space;
	struct point at = placement->at.point;
	struct space_point base = {space.offset_x, space.offset_y};
	bool follows =
		placement->follow[0] && find_followed(scene, placement->follow, &base, &world);
	struct space_point step = step_on_screen(&space, follows ? placement->offset : at);

	if (!follows && at.x.percent) {
		base.x -= world.scroll.x;
		world.scroll.x = 0;
	}
	if (!follows && at.y.percent) {
		base.y -= world.scroll.y;
		world.scroll.y = 0;
	}
	placed->space = space;
	placed->area = placement->size.full ? whole_space(&space)
					    : area_of(&scene->screen, &space, placed->plain);
	placed->anchor = follows ? ANCHOR_NONE : placement->at.anchor;
	placed->zoom = 1;
	placed->fits_contents = placed->only_groups = placed->is_empty = false;
	placed->under_goo = pointer && pointer->visible && step.x == 0 && step.y == 0;
	placed->point = (struct spot){(float)(base.x + step.x), (float)(base.y + step.y)};
	placed->scrolls = world.scrolls && (follows || !at.x.percent || !at.y.percent);
	placed->scroll = world.scroll;
	placed->clip = placed->scrolls ? place_between_bars(&world) : BOX_EVERYWHERE;
	placed->room = follows ? INFINITY : room_at_point(placed, (float)scene->screen.width);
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

	if (!placed->scrolls && point.x >= 0 && point.x <= whole.x && point.y >= 0 &&
	    point.y <= whole.y)
		placed->center = (struct spot){between(placed->center.x, half.x, whole.x - half.x),
					       between(placed->center.y, half.y, whole.y - half.y)};
}

/*
 * What glides is the point by which it is placed, which a change of size leaves where it is. It
 * glides in the world, so that it never lags behind a camera.
 */
static float glide_center(struct motion *motion, int axis, float center, float size, float pivot,
			  double scroll)
{
	double point = motion_glide(motion, GLIDE_X + axis,
				    round((center - scroll + size * (pivot - 0.5)) * 64) / 64);
	double share = motion_glide(motion, GLIDE_PIVOT_X + axis, pivot);

	return motion->gliding ? (float)(point + scroll - size * (share - 0.5)) : center;
}

void place_glide(struct placed *placed)
{
	struct spot pivot = place_pivot(placed);

	placed->center.x = glide_center(&placed->motion, 0, placed->center.x, placed->size.x,
					pivot.x, placed->scroll.x);
	placed->center.y = glide_center(&placed->motion, 1, placed->center.y, placed->size.y,
					pivot.y, placed->scroll.y);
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

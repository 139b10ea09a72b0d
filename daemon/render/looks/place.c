#include "daemon/render/looks/place.h"

#include <math.h>

#include "daemon/scene/pointer/pointer.h"

/* What is anchored keeps this share of the shorter side from the edge, even with no safe area. */
#define MARGIN 0.02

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

void place_begin(const struct scene *scene, struct placed *placed, bool plain)
{
	const struct placement *placement = placed->placement;
	const struct pointer *pointer =
		placement->follow[0] ? pointers_find(scene, placement->follow) : NULL;
	struct space_transform space = spaces_transform(scene, placement->space);
	struct point at = placement->at.point;

	placed->space = space;
	placed->area =
		placement->size.full ? whole_space(&space) : area_of(&scene->screen, &space, plain);
	placed->anchor = pointer ? ANCHOR_NONE : placement->at.anchor;
	placed->follows = pointer;
	placed->under_goo = pointer && pointer->visible;
	placed->point = (struct spot){
		(float)(length_resolve(at.x, space.width) * space.scale_x + space.offset_x),
		(float)(length_resolve(at.y, space.height) * space.scale_y + space.offset_y)};
	if (pointer)
		placed->point = (struct spot){(float)pointer->x, (float)pointer->y};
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
	return side_of(placed, length, placed->space.scale_y);
}

struct spot place_size(const struct placed *placed, struct size otherwise)
{
	bool given = placement_given(placed->placement, PLACEMENT_OPTION_SIZE);
	struct size size = given ? placed->placement->size : otherwise;

	if (size.full)
		return box_size(whole_space(&placed->space));
	return (struct spot){greater(side_of(placed, size.width, placed->space.scale_x), 0.01F),
			     greater(side_of(placed, size.height, placed->space.scale_y), 0.01F)};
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

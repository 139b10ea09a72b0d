#include "daemon/scene/pointer/pointer.h"
#include "daemon/render/figures/blob.h"
#include "daemon/render/figures/face.h"
#include "daemon/render/looks/looks.h"

#define SQUASH 0.18
#define SHRINK_NS (150 * NS_PER_MS)

/* The ring of a dwell, in radii of the goo's head. It shows once this share has passed. */
#define RING_GAP 0.25
#define RING_WALL 0.5
#define RING_DELAY 0.15

/* Just before hide-after takes a pointer away, it draws itself in. */
static double shrinking(struct sketch *sketch, const struct pointer *pointer)
{
	int64_t hides_ns = pointer_hides_at_ns(pointer);
	int64_t length_ns = pointer->look.hide_after_ns / 4;

	if (hides_ns == NEVER)
		return 1;
	if (length_ns > SHRINK_NS)
		length_ns = SHRINK_NS;
	sketch_changes_at(sketch, hides_ns - length_ns);
	if (sketch->scene->now_ns <= hides_ns - length_ns || sketch->scene->now_ns >= hides_ns)
		return 1;

	double gone = 1 - (double)(hides_ns - sketch->scene->now_ns) / (double)length_ns;
	return 1 - 0.75 * gone * gone;
}

static struct blob_look look_of(struct sketch *sketch, const struct pointer *pointer)
{
	double squash = pointer_squash(pointer, sketch->scene->now_ns);

	if (squash != (pointer->pressed ? 1 : 0))
		sketch_changes_at(sketch, sketch->scene->now_ns);
	return (struct blob_look){
		.outline = (float)pointer->look.outline,
		.squash = (float)(1 + SQUASH * squash * (2 - squash)),
		.body_pixel = pixel_from_color(pointer->look.color),
		.outline_pixel = pointer->look.outline > 0
					 ? pixel_from_color(pointer->look.outline_color)
					 : 0,
	};
}

static void sketch_goo(struct sketch *sketch, const struct pointer *pointer, const struct goo *goo)
{
	struct goo_point points[GOO_TRAIL_MAX];
	int count = goo_picture(goo, &pointer->look.shape, points);
	double size = shrinking(sketch, pointer);
	struct blob_disc *discs =
		blob_add(sketch->figures, look_of(sketch, pointer), (size_t)count);

	for (int i = 0; i < count; i++)
		discs[i] = (struct blob_disc){
			{(float)points[i].x, (float)points[i].y},
			(float)(goo_disc_radius(&pointer->look.shape, i) * size)};
	if (count > 1)
		sketch_changes_at(sketch, sketch->scene->now_ns);
}

/* It waits a little, so that it does not flicker round a pointer that is on its way. */
static void sketch_dwell(struct sketch *sketch, const struct pointer *pointer)
{
	const struct pointer_look *look = &pointer->look;
	int64_t now_ns = sketch->scene->now_ns;
	int64_t shows_ns = pointer->rest_ns + (int64_t)(RING_DELAY * (double)look->dwell_ns);

	if (pointer_dwells_at_ns(pointer) == NEVER)
		return;
	sketch_changes_at(sketch, now_ns > shows_ns ? now_ns : shows_ns);
	if (now_ns < shows_ns)
		return;

	float wall = (float)(RING_WALL * look->shape.radius);
	float side = 2 * ((float)((1 + RING_GAP) * look->shape.radius + look->outline) + wall);
	struct contour ring = contour_wall(contour_ellipse(side, side), wall);
	struct spot center = {(float)pointer->x, (float)pointer->y};

	face_add_flat(sketch->figures, center, ring, pixel_from_color(look->color));
	face_add(sketch->figures,
		 &(struct face){
			 center,
			 contour_inset(ring, wall / 5),
			 .path = SWEEP_RADIAL,
			 .sweep_pixel = pixel_from_color(look->outline_color),
			 .progress = fmin(
				 (double)(now_ns - pointer->rest_ns) / (double)look->dwell_ns, 1),
		 });
}

/* One that a client moves in a world that scrolls is a part of that world. */
static struct box clip_of(const struct scene *scene, const struct pointer *pointer)
{
	struct space_transform space = spaces_transform(scene, pointer->look.space);

	return pointer->by_client && space.scrolls ? place_between_bars(&space) : BOX_EVERYWHERE;
}

void sketch_pointers(struct sketch *sketch)
{
	FOR_EACH_OBJECT(const struct pointer, pointer, pointers_table(sketch->scene)) {
		if (!pointer->visible ||
		    spaces_find_screen(sketch->scene, pointer->look.space, pointer->look.screen) !=
			    (int)sketch->scene->screen_index)
			continue;
		figures_begin(sketch->figures, pointer->object.serial, 255,
			      clip_of(sketch->scene, pointer));
		sketch_dwell(sketch, pointer);
		if (pointer->finger_count == 0)
			sketch_goo(sketch, pointer, &pointer->goo);
		for (int finger = 0; finger < pointer->finger_count; finger++)
			sketch_goo(sketch, pointer, &pointer->fingers[finger].goo);
	}
}

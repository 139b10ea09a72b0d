#include <math.h>

#include "daemon/render/figures/polygon.h"
#include "daemon/render/looks/looks.h"
#include "daemon/scene/sight/cone.h"

/* How far, in pixels, a chord may stray from its arc. */
#define ARC_TOLERANCE 0.04
#define ARC_CHORDS_MAX 16384

/*
 * Outlines are traced on the loop, so a frame has only so many points. Arcs share theirs out, and
 * get coarser in a crowd; the cones that come after the last piece are left out.
 */
#define FRAME_CHORDS_MAX 500000.0
#define FRAME_PIECES_MAX 250000

/* Beyond its glow a cone is of one colour, which costs next to nothing to draw. */
#define GLOW_OF_RANGE 0.7
#define GLOW_OF_SCREEN 0.25F

static void line_to(struct polygon_pen *pen, const struct shown_cone *cone,
		    struct sight_point point)
{
	polygon_line_to(pen, point.x * cone->transform.scale_x + cone->transform.offset_x,
			point.y * cone->transform.scale_y + cone->transform.offset_y);
}

/* Draws an arc up to its last chord. */
static void arc_towards(struct polygon_pen *pen, const struct shown_cone *cone,
			const struct sight_piece *arc, double chords_per_turn)
{
	struct sight_point ray = sight_minus(arc->from, cone->eye);
	struct sight_point end = sight_minus(arc->to, cone->eye);
	double angle = atan2(sight_cross(ray, end), sight_dot(ray, end));
	double radius = cone->range * sight_max(cone->transform.scale_x, cone->transform.scale_y);
	double chords = ceil(angle * sight_min(sqrt(radius / (8 * ARC_TOLERANCE)),
					       chords_per_turn / (2 * M_PI)));

	if (chords < 2)
		return;

	int count = (int)sight_min(chords, ARC_CHORDS_MAX);
	double sine = sin(angle / count);
	double cosine = cos(angle / count);
	for (int i = 1; i < count; i++) {
		ray = (struct sight_point){ray.x * cosine + ray.y * sine,
					   ray.y * cosine - ray.x * sine};
		line_to(pen, cone, sight_along(cone->eye, ray, 1));
	}
}

/* Its colour, with the alpha multiplied. */
static uint32_t pixel_at(const struct shown_cone *cone, float strength)
{
	uint32_t alpha = (uint32_t)between((float)(cone->color & 0xff) * strength, 1, 255);

	return pixel_from_color((cone->color & ~0xffU) | alpha);
}

/* A beam: bright at the eye, faint farther out, and with a bright and a dark line where it ends. */
static struct polygon_look look_of(const struct screen *screen, const struct shown_cone *cone)
{
	const struct space_transform *space = &cone->transform;
	float shorter = (float)int_min(screen->width, screen->height);
	double reach = cone->range * GLOW_OF_RANGE;

	if (!cone->glow)
		return (struct polygon_look){.light.pixel = pixel_from_color(cone->color)};

	float rim = between(shorter / 270, 2, DISTANCE_FAR - 1);
	float most = shorter * GLOW_OF_SCREEN;

	return (struct polygon_look){
		.light = {.pixel = pixel_at(cone, 0.7F),
			  .lit_pixel = pixel_at(cone, 2.8F),
			  .line_alpha = pixel_at(cone, 2) >> 24,
			  .line = rim * 0.38F,
			  .rim = rim,
			  .glow = 0.8F},
		.glow_center = {(float)(cone->eye.x * space->scale_x + space->offset_x),
				(float)(cone->eye.y * space->scale_y + space->offset_y)},
		.glow_radius = {between((float)(reach * space->scale_x), 1, most),
				between((float)(reach * space->scale_y), 1, most)},
	};
}

static void sketch_cone(struct sketch *sketch, const struct shown_cone *cone,
			double chords_per_turn)
{
	const struct space_transform *space = &cone->transform;
	struct sight_point start = cone->fov < 360 ? cone->eye : cone->pieces[0].from;
	const struct screen *screen = &sketch->scene->screen;
	struct polygon_look look = look_of(screen, cone);
	struct box clip = box_common(place_between_bars(space), screen_box(screen));

	/* A polygon clips itself, which is quicker than a layer. */
	figures_begin(sketch->figures, cone->serial, 255, BOX_EVERYWHERE);

	struct polygon_pen pen = polygon_begin(sketch->figures, clip, &look,
					       start.x * space->scale_x + space->offset_x,
					       start.y * space->scale_y + space->offset_y);
	for (size_t i = 0; i < cone->piece_count; i++) {
		line_to(&pen, cone, cone->pieces[i].from);
		if (cone->pieces[i].arc)
			arc_towards(&pen, cone, &cone->pieces[i], chords_per_turn);
		line_to(&pen, cone, cone->pieces[i].to);
	}
	line_to(&pen, cone, start);
}

void sketch_cones(struct sketch *sketch)
{
	size_t count = 0;
	const struct shown_cone *cones = sight_shown_cones(sketch->scene, &count);
	size_t pieces = 0;

	for (size_t i = 0; i < count; i++) {
		if (cones[i].fov <= 0 || cones[i].range <= 0 || (cones[i].color & 0xff) == 0 ||
		    cones[i].screen != (int)sketch->scene->screen_index)
			continue;
		sketch->truncated = pieces > FRAME_PIECES_MAX;
		if (sketch->truncated)
			break;
		pieces += cones[i].piece_count;
		sketch_cone(sketch, &cones[i], FRAME_CHORDS_MAX / (double)count);
	}
	sketch_changes_at(sketch, sight_next_change_ns(sketch->scene));
}

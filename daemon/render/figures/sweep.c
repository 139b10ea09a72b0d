#include "daemon/render/figures/sweep.h"

#include <math.h>

static const struct half_plane everywhere = {.offset = 1};
static const struct half_plane nowhere = {.offset = 0};

/* The side of a line towards which `normal` points, beginning `distance` from the centre. */
static struct half_plane beyond(struct spot normal, float distance)
{
	return (struct half_plane){normal, 0.5F - distance};
}

static struct spot opposite(struct spot direction)
{
	return (struct spot){-direction.x, -direction.y};
}

static struct spot clockwise_of(struct spot direction)
{
	return (struct spot){-direction.y, direction.x};
}

/* The angle is that of the box scaled to a square, so the hand meets each corner at an eighth. */
static struct spot hand_direction(const struct face *face, double progress)
{
	struct spot half = contour_half_size(&face->contour);
	double angle = 2 * M_PI * (face->start + (face->reversed ? -progress : progress));
	float x = (float)sin(angle) * half.x;
	float y = (float)-cos(angle) * half.y;
	float length = hypotf(x, y);

	return (struct spot){x / length, y / length};
}

/* From the start to the hand. More than half a turn is all but the rest. */
static struct cut radial_cut(const struct face *face)
{
	bool reflex = face->progress > 0.5;
	bool start_first = reflex == (face->reversed != 0);
	struct spot first = hand_direction(face, start_first ? 0 : face->progress);
	struct spot last = hand_direction(face, start_first ? face->progress : 0);

	return (struct cut){
		{beyond(clockwise_of(first), 0), beyond(opposite(clockwise_of(last)), 0)},
		.narrow = first.x * last.x + first.y * last.y > 0,
		.inverted = reflex != (face->drains != 0),
	};
}

/* A bar is filled from its base along `axis`, up to `level` from the centre. */
struct gauge {
	struct spot axis;
	float level;
};

static struct gauge gauge_of(const struct face *face)
{
	float sign = face->reversed ? -1 : 1;
	float share = (float)(face->drains ? 1 - 2 * face->progress : 2 * face->progress - 1);

	if (face->path == SWEEP_ACROSS)
		return (struct gauge){{sign, 0}, share * face->contour.half_width};
	return (struct gauge){{0, -sign}, share * face->contour.half_height};
}

struct cut sweep_cut(const struct face *face)
{
	if (face->path == SWEEP_NONE || face->progress <= 0 || face->progress >= 1) {
		bool full = (face->progress >= 1) != (face->drains != 0);
		return (struct cut){.sides = {everywhere, full ? everywhere : nowhere}};
	}
	if (face->path == SWEEP_RADIAL)
		return radial_cut(face);

	struct gauge gauge = gauge_of(face);
	return (struct cut){.sides = {everywhere, beyond(opposite(gauge.axis), -gauge.level)}};
}

static struct cut strip(struct spot normal, float middle, float width)
{
	return (struct cut){
		{beyond(normal, middle - width / 2), beyond(opposite(normal), -middle - width / 2)},
		.narrow = true};
}

void sweep_hand(const struct face *face, struct cut hand[2])
{
	hand[1] = (struct cut){.sides = {everywhere, everywhere}};
	if (face->path == SWEEP_RADIAL) {
		struct spot direction = hand_direction(face, face->progress);

		hand[0] = strip(clockwise_of(direction), 0, face->hand_width);
		hand[1].sides[0] = beyond(direction, -face->hand_width / 2);
	} else {
		struct gauge gauge = gauge_of(face);

		hand[0] = strip(gauge.axis, gauge.level, face->hand_width);
	}
}

static struct spot along(struct spot start, struct spot direction, float distance)
{
	return (struct spot){start.x + direction.x * distance, start.y + direction.y * distance};
}

/* Whether the cut keeps its form, so that it changes only near the hand. */
static bool same_form(const struct face *a, const struct face *b)
{
	struct cut first = sweep_cut(a);
	struct cut second = sweep_cut(b);

	return fmin(a->progress, b->progress) > 0 && fmax(a->progress, b->progress) < 1 &&
	       first.narrow == second.narrow && first.inverted == second.inverted;
}

/* To the edge of the face's box. */
static float hand_length(const struct face *face, struct spot direction)
{
	struct spot half = contour_half_size(&face->contour);

	return 1 / greater(fabsf(direction.x) / (half.x + 1), fabsf(direction.y) / (half.y + 1));
}

bool sweep_mark_between(struct canvas *canvas, const struct face *a, const struct face *b)
{
	struct spot half = contour_half_size(&a->contour);
	float margin = a->hand_width + 1.5F;

	if (fabs(a->progress - b->progress) > 0.05 || !same_form(a, b))
		return false;
	if (a->path != SWEEP_RADIAL) {
		struct gauge from = gauge_of(a);
		float reach_x = a->path == SWEEP_ACROSS ? margin : half.x + 0.5F;
		float reach_y = a->path == SWEEP_ACROSS ? half.y + 0.5F : margin;
		struct spot first = along(a->center, from.axis, from.level);
		struct spot last = along(a->center, from.axis, gauge_of(b).level);

		canvas_mark(canvas, box_union(box_around(first, reach_x, reach_y),
					      box_around(last, reach_x, reach_y)));
		return true;
	}

	struct spot from = hand_direction(a, a->progress);
	struct spot to = hand_direction(b, b->progress);
	float spread = hypotf(to.x - from.x, to.y - from.y);

	if (spread > 0.5F)
		return false;

	float reach = greater(hand_length(a, from), hand_length(a, to)) * (1 + spread) + 1;
	float hole = a->contour.thickness > 0 ? lesser(half.x, half.y) - a->contour.thickness : 0;
	canvas_mark_line(canvas, along(a->center, from, greater(hole, 0)),
			 along(a->center, from, reach), margin + spread * reach);
	return true;
}

double sweep_steps(const struct face *face)
{
	struct spot half = contour_half_size(&face->contour);
	double longest = 2.0 * greater(half.x, half.y);

	/* A quarter of a pixel or of a degree, and a multiple of 8 so that the corners are exact.
	 */
	if (face->path == SWEEP_RADIAL)
		return fmax(8 * ceil(2 * longest), 1440);
	return 8 * ceil(longest / 2);
}

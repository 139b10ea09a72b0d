/* From the spans of a horizon back to pieces on the plane. */
#include "sight/scan.h"

/* A span as narrow as this is only the rounding between two slants that should be equal. */
#define SLIVER_WIDTH 0x1p-50

/* A vertex as near as this to a wall's end, as a share of its distance, is that end. */
#define SNAP 0x1p-44

/* The step in the direction of a slant whose depth is 1. */
static struct sight_point step_at(const struct sight_quadrant *quadrant, double slant)
{
	double x = quadrant->sign_x * (1 - slant);
	double y = quadrant->sign_y * slant;

	return quadrant->swapped ? (struct sight_point){y, x} : (struct sight_point){x, y};
}

static bool is_within(struct sight_point a, struct sight_point b, double distance)
{
	return fabs(a.x - b.x) + fabs(a.y - b.y) <= distance;
}

/* Rounding is kept out of the coordinates that a person would expect to find unchanged. */
static inline struct sight_point on_wall(struct sight_point eye, struct sight_point step,
					 const struct sight_segment *wall)
{
	struct sight_point point = sight_along(eye, step, 1);
	double snap = (fabs(step.x) + fabs(step.y)) * SNAP;

	if (is_within(sight_minus(wall->from, eye), step, snap))
		return wall->from;
	if (is_within(sight_minus(wall->to, eye), step, snap))
		return wall->to;
	return (struct sight_point){wall->from.x == wall->to.x ? wall->from.x : point.x,
				    wall->from.y == wall->to.y ? wall->from.y : point.y};
}

static struct sight_point on_circle(const struct sight_scan *scan, struct sight_point step)
{
	return sight_along(scan->quadrant.eye, step, scan->range / sqrt(sight_dot(step, step)));
}

/* In the functions below, `steps` leads from the eye to both ends of a piece. */
static int deliver_arc(const struct sight_scan *scan, const struct sight_receiver *receiver,
		       struct sight_segment steps)
{
	struct sight_piece piece = {on_circle(scan, steps.from), on_circle(scan, steps.to), true};

	return receiver->take(receiver->data, &piece, NULL);
}

static int deliver_wall(const struct sight_scan *scan, const struct sight_receiver *receiver,
			struct sight_segment steps, const struct sight_wall *wall)
{
	struct sight_piece piece = {on_wall(scan->quadrant.eye, steps.from, &wall->segment),
				    on_wall(scan->quadrant.eye, steps.to, &wall->segment), false};

	return receiver->take(receiver->data, &piece, wall);
}

/* A stretch of wall with an end out of range: an arc, a chord and an arc, or fewer. */
static int deliver_cut(const struct sight_scan *scan, const struct sight_receiver *receiver,
		       struct sight_segment steps, const struct sight_wall *wall)
{
	struct sight_point along = sight_minus(steps.to, steps.from);
	double length_squared = sight_dot(along, along);
	if (length_squared == 0)
		return deliver_arc(scan, receiver, steps);

	double foot = -sight_dot(steps.from, along) / length_squared;
	struct sight_point nearest = sight_along(steps.from, along, foot);
	double room = scan->range * scan->range - sight_dot(nearest, nearest);
	double half = sqrt(sight_max(room, 0) / length_squared);
	double enter = sight_max(foot - half, 0);
	double leave = sight_min(foot + half, 1);
	if (enter >= leave)
		return deliver_arc(scan, receiver, steps);

	struct sight_segment chord = {sight_along(steps.from, along, enter),
				      leave < 1 ? sight_along(steps.from, along, leave) : steps.to};
	int status = 0;
	if (enter > 0)
		status =
			deliver_arc(scan, receiver, (struct sight_segment){steps.from, chord.from});
	if (status == 0)
		status = deliver_wall(scan, receiver, chord, wall);
	if (status == 0 && leave < 1)
		status = deliver_arc(scan, receiver, (struct sight_segment){chord.to, steps.to});
	return status;
}

static int deliver_span(const struct sight_scan *scan, const struct sight_receiver *receiver,
			const struct sight_span *span)
{
	const struct sight_wall *wall = span->stretch.wall;
	struct sight_segment steps = {step_at(&scan->quadrant, span->start),
				      step_at(&scan->quadrant, span->end)};
	if (!wall)
		return deliver_arc(scan, receiver, steps);

	sight_pair depths =
		1 / sight_stretch_nearness(&span->stretch, (sight_pair){span->start, span->end});
	steps.from = sight_along((struct sight_point){0, 0}, steps.from, depths[0]);
	steps.to = sight_along((struct sight_point){0, 0}, steps.to, depths[1]);

	double farthest =
		sight_max(sight_dot(steps.from, steps.from), sight_dot(steps.to, steps.to));
	if (farthest > scan->range * scan->range)
		return deliver_cut(scan, receiver, steps, wall);
	return deliver_wall(scan, receiver, steps, wall);
}

int sight_scan_deliver(const struct sight_scan *scan, const struct sight_receiver *receiver)
{
	int status = 0;

	for (const struct sight_span *span = scan->horizon.spans; span && status == 0;
	     span = span->next)
		if (span->end - span->start > SLIVER_WIDTH)
			status = deliver_span(scan, receiver, span);
	return status;
}

#include "daemon/scene/pointer/goo.h"

#include <math.h>
#include <string.h>

#include "protocol/limit.h"

int64_t goo_ticks_until(int64_t time_ns)
{
	return time_ns / NS_PER_SECOND * GOO_TICKS_PER_SECOND +
	       time_ns % NS_PER_SECOND * GOO_TICKS_PER_SECOND / NS_PER_SECOND;
}

static bool same_point(struct goo_point a, struct goo_point b)
{
	return a.x == b.x && a.y == b.y;
}

void goo_gather(struct goo *goo, struct goo_point point)
{
	goo->head = point;
	goo->discs[0] = point;
	goo->length = 1;
}

bool goo_at_rest(const struct goo *goo)
{
	return goo->length <= 1 && same_point(goo->head, goo->discs[0]);
}

void goo_shift(struct goo *goo, struct goo_point step, struct goo_point head)
{
	for (int i = 0; i < goo->length; i++) {
		struct goo_point disc = goo->discs[i];
		goo->discs[i] = same_point(disc, goo->head)
					? head
					: (struct goo_point){disc.x + step.x, disc.y + step.y};
	}
	goo->head = head;
}

/* Writes out the discs that `length` leaves implied. */
static void spell_out(struct goo_point *discs, int length, int trail)
{
	for (int i = length; i < trail; i++)
		discs[i] = discs[length - 1];
}

/* Draws each disc within reach of the one before it, and returns the chain's new length. */
static int pull(struct goo_point *discs, const struct goo_shape *shape)
{
	int length = 1;

	for (int i = 1; i < shape->trail; i++) {
		struct goo_point lead = discs[i - 1];
		double reach = goo_disc_radius(shape, i - 1) / shape->flow;
		double dx = discs[i].x - lead.x;
		double dy = discs[i].y - lead.y;
		double squared = dx * dx + dy * dy;

		if (squared > reach * reach) {
			double share = reach / sqrt(squared);
			discs[i] = (struct goo_point){lead.x + dx * share, lead.y + dy * share};
		}
		if (squared > 0)
			length = i + 1;
	}
	return length;
}

void goo_tick(struct goo *goo, const struct goo_shape *shape, int64_t ticks)
{
	if (ticks >= shape->trail) {
		goo_gather(goo, goo->head);
		return;
	}
	for (; ticks > 0 && !goo_at_rest(goo); ticks--) {
		spell_out(goo->discs, goo->length, shape->trail);
		memmove(goo->discs + 1, goo->discs, (size_t)(shape->trail - 1) * sizeof(goo->head));
		goo->discs[0] = goo->head;
		goo->length = pull(goo->discs, shape);
	}
}

int goo_picture(const struct goo *goo, const struct goo_shape *shape,
		struct goo_point discs[GOO_TRAIL_MAX])
{
	memcpy(discs, goo->discs, (size_t)goo->length * sizeof(*discs));
	spell_out(discs, goo->length, shape->trail);
	discs[0] = goo->head;
	return pull(discs, shape);
}

/* The chain of discs that trails behind a pointer or a finger. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#define GOO_TRAIL_MAX 256
#define GOO_TICKS_PER_SECOND 60

struct goo_point {
	double x;
	double y;
};

struct goo_shape {
	int trail;
	double radius;
	double flow;
	double scale;
};

/* The discs from `length` to the end of the trail all lie on the last one that is kept. */
struct goo {
	struct goo_point head; /* where the pointer is now */
	int length;
	struct goo_point discs[GOO_TRAIL_MAX]; /* as of the last tick */
};

static inline double goo_disc_radius(const struct goo_shape *shape, int index)
{
	return shape->radius * (1 - shape->scale * index / shape->trail);
}

/* The number of ticks from time 0 up to and including this time. */
int64_t goo_ticks_until(int64_t time_ns);

/* Puts the head and the whole trail on one point. */
void goo_gather(struct goo *goo, struct goo_point point);

/* Moves the whole trail by one step, and the head to a point. */
void goo_shift(struct goo *goo, struct goo_point step, struct goo_point head);

bool goo_at_rest(const struct goo *goo);

void goo_tick(struct goo *goo, const struct goo_shape *shape, int64_t ticks);

/* Writes the discs that a frame shows, and returns how many. Those left out are covered. */
int goo_picture(const struct goo *goo, const struct goo_shape *shape,
		struct goo_point discs[GOO_TRAIL_MAX]);

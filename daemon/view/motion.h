/* How one object moves with the clock, whatever its kind: its fade, blink, glides and scrolling. */
#pragma once

#include "daemon/scene/placement.h"

enum glide_channel {
	GLIDE_X,
	GLIDE_Y,
	GLIDE_PIVOT_X,
	GLIDE_PIVOT_Y,
	GLIDE_WIDTH,
	GLIDE_HEIGHT,
	GLIDE_OPACITY,
	GLIDE_VALUE,
	GLIDE_CHANNEL_COUNT,
};

/* All zeroes is an object that has never been on show. */
struct motion {
	bool on;
	double level; /* of its fade, from 0 to 1, as it stands at `now_ns` */
	int64_t now_ns;
	int64_t switch_ns; /* when time alone may next switch it on or off, if after `now_ns` */
	int64_t blink_ns;
	int64_t blink_since_ns;

	int64_t glide_ns;
	bool gliding; /* a channel was under way at `now_ns` */
	struct glide {
		double from;
		double to;
		int64_t since_ns;
	} glides[GLIDE_CHANNEL_COUNT];

	double scrolled; /* as it stood at `scrolled_ns` */
	int64_t scrolled_ns;
	uint64_t scroll_key;
};

/* Moves on to `now_ns`, when the object should be `on`. A switch that was due counts from then. */
void motion_advance(struct motion *motion, const struct placement *placement, bool on,
		    int64_t now_ns);

/* Moves on to `now_ns` with its fade standing still. */
static inline void motion_hold(struct motion *motion, int64_t now_ns)
{
	motion->now_ns = now_ns;
	motion->gliding = false;
}

/* Switches it off, with no fade. */
static inline void motion_stop(struct motion *motion)
{
	motion->on = false;
	motion->level = 0;
}

/* Whether it is on, or still fading out. */
static inline bool motion_is_present(const struct motion *motion)
{
	return motion->on || motion->level > 0;
}

/* Where a channel stands now, on its way to `target`. A new target starts a new glide. */
double motion_glide(struct motion *motion, enum glide_channel channel, double target);

/* How far it has scrolled, at this distance a second, since it appeared or its key changed. */
double motion_scroll(struct motion *motion, double speed, uint64_t key);

double motion_opacity(struct motion *motion, const struct placement *placement);

/* When its fade or its blink next changes: at `now_ns` during a fade. */
int64_t motion_next_change_ns(const struct motion *motion);

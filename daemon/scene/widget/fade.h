/*
 * How far an object has faded in, and where it is in its blink. This is only ever seen, so it is
 * brought up to date when a frame looks at the object, and costs a request nothing.
 */
#pragma once

#include "daemon/scene/placement.h"

/* All zeroes is an object that has never been on show. */
struct fade {
	bool on;
	double level; /* from 0 to 1, as it stood at `seen_ns` */
	int64_t seen_ns;
	int64_t due_ns; /* when time alone may next switch it; of no account unless after `seen_ns`
			 */
	int64_t blink_ns;
	int64_t blink_since_ns;
};

/* Moves on to `now_ns`, when the object should be `on`. A switch that was due counts from then. */
void fade_update(struct fade *fade, const struct placement *placement, bool on, int64_t now_ns);

/* Whether it is on, or still fading out. */
static inline bool fade_is_present(const struct fade *fade)
{
	return fade->on || fade->level > 0;
}

/* These two are as of the last update. The next change is then, during a fade. */
double fade_opacity(const struct fade *fade, const struct placement *placement);
int64_t fade_next_change_ns(const struct fade *fade);

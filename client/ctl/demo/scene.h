/* The demo's scene: a goo slips past two sentries, among pillars. */
#pragma once

#include "client/ooze.h"

#define DEMO_TICKS_PER_SECOND 60
#define DEMO_TICKS (10 * DEMO_TICKS_PER_SECOND)

/* All zeroes to begin with. */
struct demo {
	bool seen[2]; /* by each sentry */
	double alarm; /* from 0 to 1 */
};

/* Each returns 0, or one of libooze's errors. */
int demo_set_up(struct ooze *ooze);
int demo_play_tick(struct demo *demo, struct ooze *ooze, int tick);
int demo_clear(struct ooze *ooze);

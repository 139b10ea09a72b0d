/*
 * Whether a game that the meter has not frozen is really running.
 *
 * Nothing says which of its processes is the game itself, and which are wrappers and helpers. So
 * the main process is taken to be the busiest of those that use the processor steadily, as one that
 * draws frames does. The game is not running if no process does that now, and either one has been
 * stopped, or the main one has gone, or a launcher is left alone. A game that only waits is
 * running.
 */
#pragma once

#include "client/meter/game.h"

/* All zeroes is a game that has not been looked at. */
struct activity {
	struct process main; /* `pid` is 0 until there is one */
	bool launched;       /* a launcher has had a game */
	bool busy;           /* in the last sample */
	int64_t sampled_ns;
	int64_t running_ns; /* the last check, if that found it running; otherwise 0 */
};

/* Call it after each game_thaw(). Sets `idle_ns` if it can tell when the game has just stopped. */
bool activity_check(struct activity *activity, struct game *game, int64_t *idle_ns);

/*
 * The game on screen, made of nothing but ooze's objects: cones, a goo, and timers that stand
 * still. All are `owned`, so they go when the game does, however it ends. Calls return libooze's
 * results.
 */
#pragma once

#include "game.h"

int stage_set_up(struct ooze *ooze, const struct game *game);

/* Shows what has changed since `before`, all in one frame. */
int stage_update(struct ooze *ooze, const struct game *game, const struct game *before);

/* Spends a charge of the dash, or fails with -EBUSY. */
int stage_dash(struct ooze *ooze);

/* Stores the pictures heist/diamond, heist/trophy, heist/guard and heist/bolt. */
int icons_upload(struct ooze *ooze);

/* Plays the game: takes the cheapest way to a diamond, on a map where being seen is dear. */
#pragma once

#include "game.h"

#define CELL_SIZE 12
#define CELL_COLUMNS (ROOM_WIDTH / CELL_SIZE)
#define CELL_COUNT (CELL_COLUMNS * (ROOM_HEIGHT / CELL_SIZE))

struct autopilot {
	struct ooze_point centers[CELL_COUNT];
	double floor_costs[CELL_COUNT]; /* infinite where the player does not fit */
	double costs[CELL_COUNT];       /* with the guards as they are */
	double totals[CELL_COUNT];      /* from here to a diamond */
};

void autopilot_init(struct autopilot *autopilot);
struct move autopilot_move(struct autopilot *autopilot, const struct game *game);

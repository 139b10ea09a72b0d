/* The rules. They need no daemon: sight is worked out here, by the code that also draws it. */
#pragma once

#include "room.h"

#define TICKS_PER_SECOND 60
#define GUARD_COUNT 4
#define DIAMOND_COUNT 7
#define PLAYER_RADIUS 11
#define GUARD_RADIUS 12

struct guard {
	struct ooze_cone cone;
	struct ooze_point goal;
	int waiting_ticks;
	bool chasing;
};

struct diamond {
	struct ooze_point at;
	bool taken;
};

enum outcome {
	PLAYING,
	WON,
	CAUGHT
};

struct game {
	struct ooze_sight *sight;
	uint64_t random;
	int ticks;
	enum outcome outcome;
	struct ooze_point player;
	double player_bearing;
	int dash_ticks; /* left of a dash under way */
	int score;
	int alarms; /* how often a guard has started a chase */
	struct guard guards[GUARD_COUNT];
	struct diamond diamonds[DIAMOND_COUNT];
};

/* What the player wants to do in one tick. */
struct move {
	bool walk;
	double bearing;
	bool dash;
	bool quit;
};

/* Returns 0 or a negative errno. Finish the game either way. */
int game_init(struct game *game, uint64_t seed);
void game_finish(struct game *game);

/* A dash is taken as granted: its cooldown is the daemon's to keep. */
void game_tick(struct game *game, struct move move);

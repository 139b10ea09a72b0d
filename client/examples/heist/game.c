#include "game.h"

/* Speeds are in units of the room, or in degrees, a tick. */
#define PLAYER_SPEED 2.9
#define DASH_SPEED 8.5
#define DASH_TICKS 15
#define PATROL_SPEED 1.1
#define CHASE_SPEED 3.1
#define PATROL_TURN 2.2
#define CHASE_TURN 5.0

#define REACH 22 /* for a diamond */
#define START ((struct ooze_point){75, 400})

static double random_between(struct game *game, double low, double high)
{
	game->random = game->random * UINT64_C(6364136223846793005) + 1442695040888963407;
	return low + (high - low) * (double)(game->random >> 11) * 0x1p-53;
}

/* A free spot in one of some equal strips of the room, away from where the player starts. */
static struct ooze_point random_spot(struct game *game, int strip, int strips, double from_start)
{
	for (;;) {
		double across = (strip + random_between(game, 0.15, 0.85)) / strips;
		struct ooze_point spot = {40 + across * (ROOM_WIDTH - 80),
					  random_between(game, 40, 440)};
		if (room_clearance(spot) > 26 && distance_between(spot, START) > from_start)
			return spot;
	}
}

int game_init(struct game *game, uint64_t seed)
{
	*game = (struct game){.random = seed * UINT64_C(0x9e3779b97f4a7c15), .player = START};

	for (int i = 0; i < DIAMOND_COUNT; i++)
		game->diamonds[i].at = random_spot(game, i, DIAMOND_COUNT, 120);
	for (int i = 0; i < GUARD_COUNT; i++) {
		struct ooze_point at = random_spot(game, i, GUARD_COUNT, 280);
		game->guards[i] =
			(struct guard){{at, random_between(game, 0, 360), 70, 230}, at, 0, false};
	}

	int error = ooze_sight_create(&game->sight);
	for (size_t i = 0; i < obstacle_count && !error; i++) {
		struct ooze_point corners[OUTLINE_POINTS_MAX];
		size_t count = obstacle_outline(&obstacles[i], corners);
		error = ooze_sight_wall_add(game->sight, "room", corners, count, OOZE_WALL_CLOSED);
	}
	return error;
}

void game_finish(struct game *game)
{
	ooze_sight_destroy(game->sight);
}

/* Roams as far as it can in some direction; one that is soon blocked is tried again next tick. */
static void choose_goal(struct game *game, struct guard *guard)
{
	double bearing = guard->cone.facing + random_between(game, -150, 150);
	int steps = (int)random_between(game, 12, 40);
	int free_steps = 0;

	while (free_steps < steps &&
	       room_clearance(point_toward(guard->cone.eye, bearing, 10.0 * (free_steps + 1))) >
		       GUARD_RADIUS + fmin(free_steps, 12))
		free_steps++;
	if (free_steps < 10)
		return;
	guard->goal = point_toward(guard->cone.eye, bearing, 10.0 * (free_steps - 3));
	guard->waiting_ticks = (int)random_between(game, 5, 45);
}

/* Turns the short way round, and returns how far there was left to turn. */
static double turn_toward(struct guard *guard, struct ooze_point point, double most)
{
	double turn = remainder(bearing_to(guard->cone.eye, point) - guard->cone.facing, 360);

	guard->cone.facing = remainder(guard->cone.facing + fmax(-most, fmin(turn, most)), 360);
	return fabs(turn);
}

static void patrol(struct game *game, struct guard *guard)
{
	struct ooze_cone *cone = &guard->cone;

	if (guard->waiting_ticks > 0)
		guard->waiting_ticks--;
	else if (distance_between(cone->eye, guard->goal) < GUARD_RADIUS)
		choose_goal(game, guard);
	else if (turn_toward(guard, guard->goal, PATROL_TURN) < 30)
		cone->eye = room_walk(cone->eye, bearing_to(cone->eye, guard->goal), PATROL_SPEED,
				      GUARD_RADIUS);
}

static void guard_tick(struct game *game, struct guard *guard)
{
	struct ooze_cone *cone = &guard->cone;
	bool sees = ooze_sight_sees(game->sight, cone, game->player, PLAYER_RADIUS) == 1;

	game->alarms += sees && !guard->chasing;
	guard->chasing = sees;
	if (sees) {
		turn_toward(guard, game->player, CHASE_TURN);
		cone->eye = room_walk(cone->eye, cone->facing, CHASE_SPEED, GUARD_RADIUS);
		guard->goal = cone->eye;
		guard->waiting_ticks = TICKS_PER_SECOND / 2;
	} else {
		patrol(game, guard);
	}
	if (distance_between(cone->eye, game->player) < GUARD_RADIUS + PLAYER_RADIUS)
		game->outcome = CAUGHT;
}

static void player_tick(struct game *game, struct move move)
{
	if (move.walk)
		game->player_bearing = move.bearing;
	if (move.dash)
		game->dash_ticks = DASH_TICKS;
	if (move.walk || game->dash_ticks > 0)
		game->player =
			room_walk(game->player, game->player_bearing,
				  game->dash_ticks > 0 ? DASH_SPEED : PLAYER_SPEED, PLAYER_RADIUS);
	game->dash_ticks -= game->dash_ticks > 0;

	for (int i = 0; i < DIAMOND_COUNT; i++) {
		struct diamond *diamond = &game->diamonds[i];
		if (!diamond->taken && distance_between(diamond->at, game->player) < REACH) {
			diamond->taken = true;
			game->score++;
		}
	}
	if (game->score == DIAMOND_COUNT)
		game->outcome = WON;
}

void game_tick(struct game *game, struct move move)
{
	game->ticks++;
	player_tick(game, move);
	for (int i = 0; i < GUARD_COUNT && game->outcome == PLAYING; i++)
		guard_tick(game, &game->guards[i]);
}

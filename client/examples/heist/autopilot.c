#include "autopilot.h"

#define TICKS_PER_PLAN 8
#define CELLS_AHEAD 3
#define SWERVE 14.0 /* degrees a tick, which keeps the goo's trail round */

static const struct {
	int offset;
	double length;
} neighbours[] = {
	{-1, 1}, {-CELL_COLUMNS, 1}, {-CELL_COLUMNS - 1, M_SQRT2}, {-CELL_COLUMNS + 1, M_SQRT2},
	{1, 1},  {CELL_COLUMNS, 1},  {CELL_COLUMNS + 1, M_SQRT2},  {CELL_COLUMNS - 1, M_SQRT2},
};

/* The cells at the rim are never entered, so every cell that is has eight neighbours. */
#define FIRST_CELL (CELL_COLUMNS + 1)
#define LAST_CELL (CELL_COUNT - FIRST_CELL - 1)

static int cell_at(struct ooze_point point)
{
	return (int)(point.y / CELL_SIZE) * CELL_COLUMNS + (int)(point.x / CELL_SIZE);
}

void autopilot_init(struct autopilot *autopilot)
{
	for (int cell = 0; cell < CELL_COUNT; cell++) {
		int row = cell / CELL_COLUMNS;
		struct ooze_point center = {(cell % CELL_COLUMNS + 0.5) * CELL_SIZE,
					    (row + 0.5) * CELL_SIZE};
		double clearance = room_clearance(center);

		autopilot->centers[cell] = center;
		autopilot->floor_costs[cell] =
			clearance < PLAYER_RADIUS ? INFINITY : 1 + 12 / clearance;
	}
}

static void add_danger(struct autopilot *autopilot, const struct game *game,
		       const struct guard *guard)
{
	struct ooze_cone wary = guard->cone;
	unsigned char seen[CELL_COUNT] = {0};

	wary.fov += 30;
	wary.range += 25;
	ooze_sight_sees_many(game->sight, &wary, autopilot->centers, (size_t)CELL_COUNT, seen);
	for (int cell = 0; cell < CELL_COUNT; cell++) {
		double distance = distance_between(wary.eye, autopilot->centers[cell]);
		double nearness = fmax(0, 1 - distance / (guard->chasing ? 170 : 75));
		autopilot->costs[cell] +=
			seen[cell] * (3 + 900 / (distance + 40)) + 200 * nearness * nearness;
	}
}

/* Lowers a cell's total by way of its neighbours, and returns whether it could. */
static bool relax(struct autopilot *autopilot, int cell)
{
	double before = autopilot->totals[cell];

	for (size_t i = 0; i < sizeof(neighbours) / sizeof(neighbours[0]); i++) {
		double total = autopilot->totals[cell + neighbours[i].offset] +
			       autopilot->costs[cell] * neighbours[i].length;
		if (total < autopilot->totals[cell])
			autopilot->totals[cell] = total;
	}
	return autopilot->totals[cell] < before;
}

static void plan(struct autopilot *autopilot, const struct game *game)
{
	for (int cell = 0; cell < CELL_COUNT; cell++) {
		autopilot->costs[cell] = autopilot->floor_costs[cell];
		autopilot->totals[cell] = INFINITY;
	}
	for (int i = 0; i < GUARD_COUNT; i++)
		add_danger(autopilot, game, &game->guards[i]);
	for (int i = 0; i < DIAMOND_COUNT; i++)
		if (!game->diamonds[i].taken)
			autopilot->totals[cell_at(game->diamonds[i].at)] = 0;

	for (bool changed = true; changed;) {
		changed = false;
		for (int cell = FIRST_CELL; cell <= LAST_CELL; cell++) {
			changed |= relax(autopilot, cell);
			changed |= relax(autopilot, FIRST_CELL + LAST_CELL - cell);
		}
	}
}

static int downhill(const struct autopilot *autopilot, int cell)
{
	int best = cell;

	for (size_t i = 0; i < sizeof(neighbours) / sizeof(neighbours[0]); i++)
		if (autopilot->totals[cell + neighbours[i].offset] < autopilot->totals[best])
			best = cell + neighbours[i].offset;
	return best;
}

struct move autopilot_move(struct autopilot *autopilot, const struct game *game)
{
	int cell = cell_at(game->player);

	if (game->ticks % TICKS_PER_PLAN == 0)
		plan(autopilot, game);
	for (int i = 0; i < CELLS_AHEAD; i++)
		cell = downhill(autopilot, cell);

	double turn = remainder(
		bearing_to(game->player, autopilot->centers[cell]) - game->player_bearing, 360);
	struct move move = {.walk = true,
			    .bearing = game->player_bearing + fmax(-SWERVE, fmin(turn, SWERVE))};
	for (int i = 0; i < GUARD_COUNT; i++)
		move.dash |= game->guards[i].chasing && fabs(turn) < SWERVE &&
			     distance_between(game->guards[i].cone.eye, game->player) < 140;
	return move;
}

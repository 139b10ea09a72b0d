#include "tests/unit/sight-oracle.h"

#include "tests/unit/unit.h"

static struct grid_point minus(struct grid_point a, struct grid_point b)
{
	return (struct grid_point){a.x - b.x, a.y - b.y};
}

static int64_t cross(struct grid_point a, struct grid_point b)
{
	return a.x * b.y - a.y * b.x;
}

static int64_t dot(struct grid_point a, struct grid_point b)
{
	return a.x * b.x + a.y * b.y;
}

/* Solves eye + t * sight = wall[0] + u * along in fractions, for 0 < t < 1 and 0 <= u <= 1. */
bool oracle_blocks(const struct grid_point wall[2], struct grid_point eye, struct grid_point point)
{
	struct grid_point sight = minus(point, eye);
	struct grid_point along = minus(wall[1], wall[0]);
	struct grid_point gap = minus(wall[0], eye);
	int64_t denominator = cross(sight, along);

	if (denominator != 0) {
		int64_t sign = denominator > 0 ? 1 : -1;
		int64_t t = sign * cross(gap, along);
		int64_t u = sign * cross(gap, sight);
		return t > 0 && t < sign * denominator && u >= 0 && u <= sign * denominator;
	}

	int64_t first = dot(gap, sight);
	int64_t second = dot(minus(wall[1], eye), sight);
	return cross(gap, sight) == 0 && (first > 0 || second > 0) &&
	       (first < dot(sight, sight) || second < dot(sight, sight));
}

bool oracle_clear(const struct grid_map *map, struct grid_point eye, struct grid_point point)
{
	for (size_t i = 0; i < map->count; i++)
		if (oracle_blocks(map->walls[i], eye, point))
			return false;
	return true;
}

/* In sixteenths of a turn: even on a multiple of 45 degrees, and odd anywhere between two. */
static int sixteenths(struct grid_point step)
{
	int64_t right = step.x;
	int64_t up = -step.y;
	int turned = 0;

	for (; right <= 0 || up < 0; turned += 4) {
		int64_t old_right = right;
		right = up;
		up = -old_right;
	}
	return turned + (up > 0) + (up >= right) + (up > right);
}

enum ooze_sight_reason oracle_explain(const struct grid_map *map, const struct grid_cone *cone,
				      struct grid_point point)
{
	struct grid_point step = minus(point, cone->eye);

	if (dot(step, step) >= cone->range * cone->range)
		return OOZE_SIGHT_OUT_OF_RANGE;
	if (dot(step, step) == 0)
		return OOZE_SIGHT_SEEN;

	int off = (sixteenths(step) - 2 * cone->facing) & 15;
	if (off > 2 * cone->half_fov && 16 - off > 2 * cone->half_fov)
		return OOZE_SIGHT_OUTSIDE_ARC;
	return oracle_clear(map, cone->eye, point) ? OOZE_SIGHT_SEEN : OOZE_SIGHT_BLOCKED;
}

int64_t grid_below(struct grid *grid, int64_t bound)
{
	return (int64_t)unit_random_below(&grid->seed, (uint64_t)bound);
}

struct grid_point grid_random_point(struct grid *grid)
{
	int64_t x = grid_below(grid, grid->side);

	return (struct grid_point){x * grid->pitch, grid_below(grid, grid->side) * grid->pitch};
}

struct grid_cone grid_random_cone(struct grid *grid)
{
	struct grid_cone cone = {.eye = grid_random_point(grid)};

	cone.facing = (int)grid_below(grid, 24) - 8;
	cone.half_fov = grid_below(grid, 3) == 0 ? 4 : (int)grid_below(grid, 4);
	cone.range = grid_below(grid, 2 * grid->side) * grid->pitch;
	return cone;
}

void grid_random_map(struct grid *grid, size_t count, struct grid_map *map)
{
	for (map->count = 0; map->count < count; map->count++) {
		struct grid_point *wall = map->walls[map->count];
		int64_t kind = grid_below(grid, count > 40 ? 200 : 8);

		wall[0] = grid_random_point(grid);
		wall[1] = wall[0];
		wall[1].x += (grid_below(grid, 5) - 2) * grid->pitch;
		wall[1].y += (grid_below(grid, 5) - 2) * grid->pitch;
		if (kind < 2)
			wall[1] = grid_random_point(grid);
		if (kind == 2 && map->count > 0) {
			wall[0] = map->walls[map->count - 1][1];
			wall[1] = map->walls[map->count - 1][0];
		}
	}
}

struct ooze_point frame_point(struct grid_frame frame, struct grid_point point)
{
	return (struct ooze_point){(double)point.x * frame.scale + frame.offset,
				   (double)point.y * frame.scale + frame.offset};
}

struct ooze_cone frame_cone(struct grid_frame frame, const struct grid_cone *cone)
{
	return (struct ooze_cone){frame_point(frame, cone->eye), 45.0 * cone->facing,
				  90.0 * cone->half_fov, (double)cone->range * frame.scale};
}

struct ooze_sight *frame_map(struct grid_frame frame, const struct grid_map *map)
{
	struct ooze_point points[2 * GRID_WALLS_MAX];
	struct ooze_sight *sight = NULL;

	for (size_t i = 0; i < 2 * map->count; i++)
		points[i] = frame_point(frame, map->walls[i / 2][i % 2]);
	ck_assert_int_eq(ooze_sight_create(&sight), 0);
	ck_assert_int_eq(
		ooze_sight_wall_set(sight, "map", points, 2 * map->count, OOZE_WALL_SEGMENTS), 0);
	return sight;
}

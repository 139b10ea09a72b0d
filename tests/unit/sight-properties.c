/* Seeded comparisons with the oracle, on grids so small that walls touch and line up as a rule. */
#include <math.h>

#include "protocol/limit.h"
#include "sight/exact.h"
#include "tests/unit/sight-oracle.h"
#include "tests/unit/unit.h"

#define FINE 1024 /* steps between two lines of a grid, for points that lie off it */

static const struct grid_frame frames[] = {
	{1, 0},              /* as it is */
	{1, 9999000},        /* at the edge of the world, where floats are coarser than the grid */
	{0x1p-50, 0.5},      /* a few units in the last place apart */
	{0x1p-1074, 0},      /* the smallest doubles, whose products vanish */
	{65537, -4194304.5}, /* large, and odd */
};

/* A passing ck_assert() makes a system call, which is too slow for these loops. */
#define EXPECT(condition, ...)                                                                     \
	do {                                                                                       \
		if (!(condition))                                                                  \
			ck_abort_msg(__VA_ARGS__);                                                 \
	} while (0)

static void choose_map(struct grid *grid, int round, struct grid_map *map)
{
	bool large = round % 10 == 0;

	grid->side = large ? 32 : 4 + grid_below(grid, 6);
	grid_random_map(grid, (size_t)(1 + grid_below(grid, large ? 200 : 14)), map);
}

START_TEST(a_million_points_get_the_answers_of_testing_every_wall)
{
	static struct grid_map map;
	struct grid grid = {.seed = (uint64_t)_i, .pitch = 1};
	size_t reason_counts[4] = {0};

	for (int round = 0; round < (_i == 0 ? 1000 : 50); round++) {
		choose_map(&grid, round, &map);
		struct ooze_sight *sight = frame_map(frames[_i], &map);
		for (int query = 0; query < 1000; query++) {
			struct grid_cone cone = grid_random_cone(&grid);
			struct grid_point point = grid_random_point(&grid);
			struct ooze_cone given = frame_cone(frames[_i], &cone);
			size_t wall = 0;
			int reason = ooze_sight_explain(
				sight, &given, frame_point(frames[_i], point), 0, NULL, &wall);

			EXPECT(reason == (int)oracle_explain(&map, &cone, point),
			       "round %d, query %d", round, query);
			EXPECT(reason != OOZE_SIGHT_BLOCKED ||
				       oracle_blocks(map.walls[wall], cone.eye, point),
			       "round %d, query %d: the wall named is not in the way", round,
			       query);
			reason_counts[reason]++;
		}
		ooze_sight_destroy(sight);
	}
	for (size_t i = 0; i < ARRAY_LENGTH(reason_counts); i++)
		ck_assert_uint_gt(reason_counts[i], 2000);
}
END_TEST

/* Plain arithmetic gets many of these wrong. On the diagonal y = x the truth is plain. */
START_TEST(a_turn_is_exact_a_hair_from_a_line)
{
	static const double far[][2] = {{12, 24}, {0x1p-1060, 1e7}, {-1e300, 1.7e308}};

	for (int i = 0; i < 64 * 64; i++) {
		int across = i % 64;
		int down = i / 64;
		struct sight_point near = {0.5 + across * 0x1p-53, 0.5 + down * 0x1p-53};
		struct sight_point a = {far[_i][0], far[_i][0]};
		struct sight_point b = {far[_i][1], far[_i][1]};
		int expected = (across > down) - (across < down);

		EXPECT(sight_turn(near, a, b) == expected && sight_turn(a, b, near) == expected &&
			       sight_turn(b, a, near) == -expected,
		       "%d across, %d down", across, down);
	}
}
END_TEST

/* The products of these differ by 1, far below the last place of either. */
START_TEST(a_turn_is_exact_where_products_round_alike)
{
	struct sight_point origin = {0, 0};
	double n = 0x1p40;

	ck_assert_int_eq(
		sight_turn(origin, (struct sight_point){n + 1, n}, (struct sight_point){n, n - 1}),
		1);
	ck_assert_int_eq(
		sight_turn(origin, (struct sight_point){n, n - 1}, (struct sight_point){n + 1, n}),
		-1);
}
END_TEST

static bool polygon_contains(const struct ooze_point *vertices, int count, struct ooze_point point)
{
	bool inside = false;

	for (int i = 0; i < count; i++) {
		struct ooze_point a = vertices[i];
		struct ooze_point b = vertices[(i + 1) % count];
		if ((a.y > point.y) != (b.y > point.y) &&
		    point.x < a.x + (point.y - a.y) / (b.y - a.y) * (b.x - a.x))
			inside = !inside;
	}
	return inside;
}

static double polygon_area(const struct ooze_point *vertices, int count)
{
	double twice = 0;

	for (int i = 1; i + 1 < count; i++)
		twice += (vertices[i].y - vertices[0].y) * (vertices[i + 1].x - vertices[0].x) -
			 (vertices[i].x - vertices[0].x) * (vertices[i + 1].y - vertices[0].y);
	return twice / 2;
}

/* 1 or 0 if a point and its four neighbours get the same answer, else -1. */
static int settled_answer(struct ooze_sight *sight, const struct ooze_cone *cone,
			  struct grid_frame frame, struct grid_point point)
{
	static const struct grid_point steps[] = {{0, 0}, {4, 1}, {-1, 4}, {-4, -1}, {1, -4}};
	size_t seen = 0;

	for (size_t i = 0; i < ARRAY_LENGTH(steps); i++) {
		struct grid_point near = {point.x + steps[i].x, point.y + steps[i].y};
		seen += ooze_sight_sees(sight, cone, frame_point(frame, near), 0) == 1;
	}
	return seen % ARRAY_LENGTH(steps) ? -1 : seen > 0;
}

/* Returns how many of the points tried were well inside. */
static int check_region(struct grid *grid, struct ooze_sight *sight, struct grid_frame frame)
{
	struct grid_cone cone = grid_random_cone(grid);
	struct ooze_cone given = frame_cone(frame, &cone);
	const struct ooze_point *vertices = NULL;
	double area = -1;
	int count = ooze_sight_region(sight, &given, &vertices, &area);
	int inside_count = 0;

	EXPECT(count >= 0 && fabs(polygon_area(vertices, count) - area) <= area * 1e-4 + 1e-6,
	       "%d vertices, area %g", count, area);
	for (int i = 0; i < 40; i++) {
		struct grid_point point = grid_random_point(grid);
		point.x += grid_below(grid, FINE);
		point.y += grid_below(grid, FINE);

		int expected = settled_answer(sight, &given, frame, point);
		EXPECT(expected < 0 || expected == polygon_contains(vertices, count,
								    frame_point(frame, point)),
		       "seed %llx", (unsigned long long)grid->seed);
		inside_count += expected == 1;
	}
	return inside_count;
}

START_TEST(a_region_holds_what_is_seen_and_nothing_else)
{
	/* In the last, tenths are rounded: walls that lined up now miss by a hair. */
	static const struct grid_frame fine_frames[] = {
		{1.0 / FINE, 0}, {1.0 / FINE, 9999000}, {0.1 / FINE, 0.3}};
	static struct grid_map map;
	struct grid grid = {.seed = 10 + (uint64_t)_i, .pitch = FINE};
	int inside_count = 0;

	for (int round = 0; round < 300; round++) {
		choose_map(&grid, round, &map);
		struct ooze_sight *sight = frame_map(fine_frames[_i], &map);
		for (int i = 0; i < 15; i++)
			inside_count += check_region(&grid, sight, fine_frames[_i]);
		ooze_sight_destroy(sight);
	}
	ck_assert_int_gt(inside_count, 10000);
}
END_TEST

/* A ray that reaches a disc passes its rim, so it is enough to try many points of that. */
static bool rim_is_seen(const struct grid_map *map, const struct grid_cone *cone,
			struct grid_point center, double radius, int samples)
{
	if (hypot((double)(center.x - cone->eye.x), (double)(center.y - cone->eye.y)) < radius)
		return cone->range > 0;
	for (int i = 0; i < samples; i++) {
		double angle = 2 * M_PI * i / samples;
		struct grid_point point = {center.x + lround(radius * cos(angle)),
					   center.y + lround(radius * sin(angle))};
		if (oracle_explain(map, cone, point) == OOZE_SIGHT_SEEN)
			return true;
	}
	return false;
}

START_TEST(a_disc_is_seen_if_any_part_of_it_is)
{
	static struct grid_map map;
	const int64_t pitch = 1 << 20;
	const struct grid_frame frame = {1.0 / (double)pitch, 0};
	struct grid grid = {.seed = 20, .pitch = pitch};
	int partly_seen_count = 0;

	for (int round = 1; round < 4000; round += 2) {
		choose_map(&grid, round, &map);
		struct ooze_sight *sight = frame_map(frame, &map);
		for (int i = 0; i < 10; i++) {
			struct grid_cone cone = grid_random_cone(&grid);
			cone.half_fov += cone.half_fov == 0;

			struct grid_point center = grid_random_point(&grid);
			struct ooze_cone given = frame_cone(frame, &cone);
			double radius = 0.5 * (double)(1 + grid_below(&grid, 4));
			int seen =
				ooze_sight_sees(sight, &given, frame_point(frame, center), radius);
			double tried = (seen ? radius + 0.01 : radius - 0.0001) * (double)pitch;

			EXPECT(seen == rim_is_seen(&map, &cone, center, tried, seen ? 200 : 100) ||
				       (seen && rim_is_seen(&map, &cone, center, tried, 50000)),
			       "round %d, query %d: seen is %d", round, i, seen);
			partly_seen_count +=
				seen && oracle_explain(&map, &cone, center) == OOZE_SIGHT_BLOCKED;
		}
		ooze_sight_destroy(sight);
	}
	ck_assert_int_gt(partly_seen_count, 1000);
}
END_TEST

/* The names that come and go, as the oracle keeps them. */
struct model {
	struct grid_map parts[12];
	struct ooze_sight *sight;
};

static void change_at_random(struct grid *grid, struct model *model)
{
	static struct grid_map fresh;
	size_t index = (size_t)grid_below(grid, ARRAY_LENGTH(model->parts));
	struct grid_map *part = &model->parts[index];
	int64_t action = grid_below(grid, 5);
	struct ooze_point points[2 * GRID_WALLS_MAX];
	char name[] = {(char)('a' + index), '\0'};

	grid_random_map(grid, (size_t)(1 + grid_below(grid, index < 2 ? 150 : 6)), &fresh);
	if (action == 0) {
		EXPECT((ooze_sight_wall_remove(model->sight, name) == 0) == (part->count > 0),
		       "remove");
		part->count = 0;
		return;
	}

	bool add = action < 3 && part->count + fresh.count <= GRID_WALLS_MAX;
	part->count *= add;
	for (size_t i = 0; i < 2 * fresh.count; i++) {
		part->walls[part->count + i / 2][i % 2] = fresh.walls[i / 2][i % 2];
		points[i] = frame_point(frames[0], fresh.walls[i / 2][i % 2]);
	}
	part->count += fresh.count;
	EXPECT((add ? ooze_sight_wall_add : ooze_sight_wall_set)(
		       model->sight, name, points, 2 * fresh.count, OOZE_WALL_SEGMENTS) == 0,
	       "set");
}

START_TEST(walls_that_come_move_and_go_leave_no_trace)
{
	static struct model model;
	struct grid grid = {.seed = 30, .side = 150, .pitch = 1};
	int clear_count = 0;

	ck_assert_int_eq(ooze_sight_create(&model.sight), 0);
	for (int step = 0; step < 30000; step++) {
		while (grid_below(&grid, 8) == 0)
			change_at_random(&grid, &model);

		struct grid_point from = grid_random_point(&grid);
		struct grid_point to = {from.x + grid_below(&grid, 30),
					from.y - grid_below(&grid, 30)};
		bool clear = true;
		for (size_t i = 0; i < ARRAY_LENGTH(model.parts); i++)
			clear &= oracle_clear(&model.parts[i], from, to);
		EXPECT(ooze_sight_line_clear(model.sight, frame_point(frames[0], from),
					     frame_point(frames[0], to)) == clear,
		       "step %d", step);
		clear_count += clear;
	}
	ck_assert(clear_count > 3000 && clear_count < 27000);
	ooze_sight_destroy(model.sight);
}
END_TEST

void unit_register(TCase *tests)
{
	tcase_add_loop_test(tests, a_million_points_get_the_answers_of_testing_every_wall, 0,
			    ARRAY_LENGTH(frames));
	tcase_add_loop_test(tests, a_turn_is_exact_a_hair_from_a_line, 0, 3);
	tcase_add_test(tests, a_turn_is_exact_where_products_round_alike);
	tcase_add_loop_test(tests, a_region_holds_what_is_seen_and_nothing_else, 0, 3);
	tcase_add_test(tests, a_disc_is_seen_if_any_part_of_it_is);
	tcase_add_test(tests, walls_that_come_move_and_go_leave_no_trace);
}

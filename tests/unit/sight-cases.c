/* Situations that other software gets wrong, and the public calls' promises. */
#include <errno.h>
#include <math.h>
#include <stdlib.h>

#include "client/ooze-sight.h"
#include "protocol/limit.h"
#include "tests/unit/unit.h"

#define POINT(x, y) ((struct ooze_point){x, y})
#define WALL(name, flags, ...)                                                                     \
	ck_assert_int_eq(ooze_sight_wall_set(sight, name, (struct ooze_point[]){__VA_ARGS__},      \
					     ARRAY_LENGTH(((struct ooze_point[]){__VA_ARGS__})),   \
					     flags),                                               \
			 0)

static struct ooze_sight *sight;
static struct ooze_cone cone;

static void set_up(void)
{
	cone = (struct ooze_cone){{0, 0}, 0, 360, 100};
	ck_assert_int_eq(ooze_sight_create(&sight), 0);
}

static void tear_down(void)
{
	ooze_sight_destroy(sight);
}

static int sees_disc(double x, double y, double radius)
{
	return ooze_sight_sees(sight, &cone, POINT(x, y), radius);
}

static int sees(double x, double y)
{
	return sees_disc(x, y, 0);
}

static int sees_bearing(double degrees)
{
	return sees(10 * cos(degrees * M_PI / 180), -10 * sin(degrees * M_PI / 180));
}

static double area(void)
{
	const struct ooze_point *vertices = NULL;
	double result = NAN;
	int count = ooze_sight_region(sight, &cone, &vertices, &result);

	ck_assert_int_ge(count, 0);
	for (int i = 0; i < count; i++)
		if (!isfinite(vertices[i].x) || !isfinite(vertices[i].y))
			ck_abort_msg("vertex %d is not finite", i);
	return result;
}

START_TEST(an_arc_wraps_past_zero)
{
	cone.facing = (double[]){350, -10, 710, 350 + 360e9}[_i];
	cone.fov = 40;
	ck_assert(sees_bearing(5) && sees_bearing(335));
	ck_assert(!sees_bearing(11) && !sees_bearing(329) && !sees_bearing(170));
}
END_TEST

START_TEST(an_edge_at_any_angle_is_seen_and_a_hair_beyond_is_not)
{
	for (int i = 0; i < 1000; i++) {
		int side = i % 2 ? 1 : -1;
		cone.fov = 0.35 * i;
		cone.facing = 0.7 * i - 200;

		double edge = cone.facing + side * cone.fov / 2;
		ck_assert(sees_bearing(edge) && !sees_bearing(edge + side * 1e-9));
	}
}
END_TEST

START_TEST(a_cone_with_no_width_sees_one_ray_and_has_no_area)
{
	cone.facing = 45;
	cone.fov = 0;
	ck_assert(sees(7, -7) && sees(0, 0) && !sees(-7, 7) && !sees(7, -7.001));
	ck_assert(sees_disc(10, -11, 1) && !sees_disc(10, -12, 1));
	ck_assert_double_eq(area(), 0);
}
END_TEST

START_TEST(with_no_range_not_even_the_eye_is_seen)
{
	cone.range = 0;
	ck_assert(!sees(0, 0) && !sees_disc(0, 0, 5));
	ck_assert_double_eq(area(), 0);
	cone.range = 0x1p-1074;
	ck_assert(sees(0, 0));
	cone.range = 5;
	ck_assert(!sees(3, 4) && sees(3, nextafter(4, 0)));
}
END_TEST

START_TEST(a_joint_blocks_in_any_order_and_direction)
{
	const struct ooze_point joint = {0.3, 0.1};
	struct ooze_point walls[2][2] = {{joint, joint}, {joint, joint}};

	walls[0][_i & 1] = POINT(0.7, -3.3);
	walls[1][_i >> 1 & 1] = POINT(-0.2, 4.9);
	for (int i = 0; i < 2; i++)
		ck_assert_int_eq(ooze_sight_wall_add(sight, "v", walls[i ^ _i >> 2], 2, 0), 0);
	ck_assert(sees(joint.x, joint.y) && !sees(2 * joint.x, 2 * joint.y));
	for (int times = 3; times < 200; times++)
		ck_assert(!sees(times * joint.x, times * joint.y));
}
END_TEST

START_TEST(corners_edges_and_dots_block_but_not_at_the_ends)
{
	WALL("corner", 0, {5, 0}, {5, 5});
	WALL("edge-on", 0, {0, -3}, {0, -6});
	WALL("dot", 0, {-4, 0}, {-4, 0});
	ck_assert(!sees(10, 0) && sees(5, 0) && sees(5, 2) && sees(10, -1e-300));
	ck_assert(sees(0, -3) && !sees(0, -4) && !sees(0, -9));
	ck_assert(sees(-4, 0) && !sees(-5, 0));
}
END_TEST

START_TEST(an_eye_in_line_on_a_wall_or_on_a_corner_has_a_region)
{
	static const struct {
		struct ooze_point eye;
		double area;
	} cases[] = {
		{{2, 4}, 100 - 36 + 8}, /* in line with the box's top */
		{{5, 4}, 100 - 60 + 4}, /* on the top, and so looking in as well as out */
		{{4, 4}, 100 - 36 + 4}, /* on a corner */
	};

	WALL("room", OOZE_WALL_CLOSED, {0, 0}, {10, 0}, {10, 10}, {0, 10});
	WALL("box", OOZE_WALL_CLOSED, {4, 4}, {6, 4}, {6, 6}, {4, 6});
	for (size_t i = 0; i < 9; i++) {
		cone.eye = cases[(i + i / 3) % 3].eye;
		ck_assert_double_eq_tol(area(), cases[(i + i / 3) % 3].area, 1e-9);
	}
}
END_TEST

START_TEST(a_room_has_its_own_corners_and_no_others)
{
	const struct ooze_point *vertices = NULL;

	WALL("room", OOZE_WALL_CLOSED, {-1.1, -2.3}, {7.7, -2.3}, {7.7, 3.9}, {-1.1, 3.9});
	cone.eye = POINT(0.37, 0.11);
	ck_assert_int_eq(ooze_sight_region(sight, &cone, &vertices, NULL), 4);
	ck_assert_mem_eq(
		vertices,
		((struct ooze_point[]){{7.7, 3.9}, {7.7, -2.3}, {-1.1, -2.3}, {-1.1, 3.9}}),
		4 * sizeof(*vertices));
}
END_TEST

START_TEST(a_thin_post_far_away_casts_a_shadow)
{
	const struct ooze_point *vertices = NULL;
	int on_post = 0;

	cone.range = 1e7;
	WALL("post", 0, {4e6, 1000.0005}, {4e6, 1000.0015});
	ck_assert(!sees(8e6, 2000.002) && sees(8e6, 2000.004) && sees(8e6, 2000));
	ck_assert(!sees_disc(8e6, 2000.002, 0.0005) && sees_disc(8e6, 2000.002, 0.002));
	for (int i = ooze_sight_region(sight, &cone, &vertices, NULL); i-- > 0;)
		on_post += vertices[i].x == 4e6;
	ck_assert_int_eq(on_post, 2);
}
END_TEST

START_TEST(a_disc_that_just_touches_follows_the_rules_for_points)
{
	ck_assert(!sees_disc(103, 0, 3) && sees_disc(103, 0, 3.001)); /* the range is not seen */
	cone.facing = 45;
	cone.fov = 90;
	ck_assert(sees_disc(10, 3, 3) && !sees_disc(10, 3, 2.999)); /* an edge is */
	cone.fov = 360;
	WALL("wall", 0, {5, 0}, {5, 50});
	ck_assert(sees_disc(8, 10, 3) && !sees_disc(8, 10, 2.999));   /* so is a point on a wall */
	ck_assert(!sees_disc(20, 3, 3) && sees_disc(20, 3, 3.00001)); /* a shadow's edge is not */
}
END_TEST

START_TEST(explain_names_the_nearest_wall)
{
	const char *name = NULL;
	size_t segment = 0;

	WALL("far", 0, {9, -1}, {9, 1});
	WALL("near", 0, {20, 20}, {21, 21});
	ck_assert_int_eq(ooze_sight_wall_add(sight, "near",
					     (struct ooze_point[]){{1, 9}, {3, 9}, {3, -9}}, 3, 0),
			 0);
	ck_assert_int_eq(ooze_sight_explain(sight, &cone, POINT(12, 0), _i, &name, &segment),
			 OOZE_SIGHT_BLOCKED);
	ck_assert_str_eq(name, "near");
	ck_assert_uint_eq(segment, 2);
}
END_TEST

START_TEST(bad_input_is_refused_and_changes_nothing)
{
	struct ooze_point points[] = {{1, -1}, {1, 1}, {NAN, 0}, {0, 1e7 + 1}, {0, 0}};
	unsigned char seen[3] = {7, 7, 7};

	WALL("wall", 0, {2, -1}, {2, 1});
	ck_assert_int_eq(ooze_sight_wall_set(sight, "wall", points, 3, 0), -EINVAL);
	ck_assert_int_eq(ooze_sight_wall_set(sight, "wall", points + 3, 2, 0), -E2BIG);
	ck_assert_int_eq(ooze_sight_wall_set(sight, "wall", points, 1, 0), -EINVAL);
	ck_assert_int_eq(ooze_sight_wall_set(sight, "wall", points, 2, 3), -EINVAL);
	ck_assert_int_eq(ooze_sight_wall_set(sight, "", points, 2, 0), -EINVAL);
	ck_assert_int_eq(ooze_sight_wall_set(NULL, "wall", points, 2, 0), -EINVAL);
	ck_assert_int_eq(ooze_sight_wall_remove(sight, "other"), -ENOENT);
	ck_assert_int_eq(ooze_sight_sees_many(sight, &cone, points, 3, seen), -EINVAL);
	ck_assert_int_eq(seen[0], 7);
	ck_assert_int_eq(sees_disc(0, 0, -1), -EINVAL);
	ck_assert_int_eq(sees(INFINITY, 0), -EINVAL);
	ck_assert(sees(1.5, 0) == 1 && sees(3, 0) == 0);
	cone.fov = 361;
	ck_assert_int_eq(sees(0, 0), -EINVAL);
}
END_TEST

START_TEST(the_limit_is_a_million_segments)
{
	struct ooze_point *points = calloc(LIMIT_WALLS + 1, sizeof(*points));

	ck_assert_int_eq(ooze_sight_wall_set(sight, "all", points, LIMIT_WALLS + 1, 0), 0);
	ck_assert_int_eq(ooze_sight_wall_set(sight, "more", points, 2, 0), -E2BIG);
	ck_assert_int_eq(ooze_sight_wall_set(sight, "all", points, 2, 0), 0);
	ck_assert_int_eq(ooze_sight_wall_set(sight, "more", points, 2, 0), 0);
	free(points);
}
END_TEST

void unit_register(TCase *tests)
{
	tcase_add_checked_fixture(tests, set_up, tear_down);
	tcase_add_loop_test(tests, an_arc_wraps_past_zero, 0, 4);
	tcase_add_test(tests, an_edge_at_any_angle_is_seen_and_a_hair_beyond_is_not);
	tcase_add_test(tests, a_cone_with_no_width_sees_one_ray_and_has_no_area);
	tcase_add_test(tests, with_no_range_not_even_the_eye_is_seen);
	tcase_add_loop_test(tests, a_joint_blocks_in_any_order_and_direction, 0, 8);
	tcase_add_test(tests, corners_edges_and_dots_block_but_not_at_the_ends);
	tcase_add_test(tests, an_eye_in_line_on_a_wall_or_on_a_corner_has_a_region);
	tcase_add_test(tests, a_room_has_its_own_corners_and_no_others);
	tcase_add_test(tests, a_thin_post_far_away_casts_a_shadow);
	tcase_add_test(tests, a_disc_that_just_touches_follows_the_rules_for_points);
	tcase_add_loop_test(tests, explain_names_the_nearest_wall, 0, 2);
	tcase_add_test(tests, bad_input_is_refused_and_changes_nothing);
	tcase_add_test(tests, the_limit_is_a_million_segments);
}

/* Long jobs stop when their budget is spent, and give the same results however they are cut. */
#include "sight/index/index.h"
#include "sight/index/search.h"
#include "sight/probe.h"
#include "sight/region.h"
#include "tests/unit/unit.h"

#define RING_WALLS 20000
#define SLICE 500
#define OVERRUN_MAX 1100 /* what the largest step that cannot be cut costs */

static const struct sight_point origin = {0, 0};

/* A regular polygon round the origin, from which every one of its walls is seen. */
static struct sight_point ring_point(const void *radius, size_t index)
{
	return sight_along(origin, sight_direction(360.0 * (double)index / RING_WALLS),
			   *(const double *)radius);
}

static struct sight_run *add_ring(struct sight_index *index, double radius)
{
	struct sight_run *run =
		sight_run_create("ring", 0, &radius, ring_point, RING_WALLS, SIGHT_JOIN_CLOSED);

	sight_index_add(index, run);
	sight_run_release(run);
	return run;
}

static int update_a_little(struct sight_index *index)
{
	int64_t budget = SLICE;

	return sight_index_update(index, &budget);
}

static void start_with_a_ring(struct sight_index *index)
{
	ck_assert_int_eq(sight_index_init(index), 0);
	add_ring(index, 100);
	while (update_a_little(index) > 0)
		continue;
}

static bool sees_as_far_as(const struct sight_view *view, double distance)
{
	int64_t budget = 0;

	return sight_view_clear(view, origin, (struct sight_point){distance, 1}, &budget);
}

START_TEST(an_edition_stays_whole_while_the_next_is_built)
{
	struct sight_index index;

	start_with_a_ring(&index);
	struct sight_view *old = sight_view_hold(index.view);
	struct sight_run *inner = add_ring(&index, 50);
	for (int i = 0; i < 50; i++)
		ck_assert(update_a_little(&index) == 1 && sees_as_far_as(index.view, 70));

	sight_index_remove(&index, inner);
	while (index.view == old)
		ck_assert_int_eq(update_a_little(&index), 1);
	ck_assert(!sees_as_far_as(index.view, 70));
	while (update_a_little(&index) > 0)
		continue;
	ck_assert(sees_as_far_as(index.view, 70) && !sees_as_far_as(index.view, 120));

	add_ring(&index, 20);
	update_a_little(&index);
	sight_index_finish(&index);
	ck_assert(sees_as_far_as(old, 70) && !sees_as_far_as(old, 120));
	sight_view_release(old);
}
END_TEST

START_TEST(moving_one_wall_among_many_takes_one_slice)
{
	struct sight_index index;

	start_with_a_ring(&index);
	for (int i = 0; i < 100; i++) {
		struct sight_run *door =
			sight_run_create("door", 0, &(double){i}, ring_point, 2, SIGHT_JOIN_OPEN);
		sight_index_add(&index, door);
		ck_assert_int_eq(update_a_little(&index), 0);
		ck_assert_uint_eq(index.view->tree_count, 2);
		sight_index_remove(&index, door);
		sight_run_release(door);
	}
	sight_index_finish(&index);
}
END_TEST

static int survey_in_slices(struct sight_region *region, const struct sight_view *view,
			    double finest_radians)
{
	static struct sight_survey survey;
	struct sight_cone cone = sight_cone_make(origin, 0, 360, 1000);
	int slices = 0;

	sight_survey_init(&survey, region, view, &cone, finest_radians);
	for (int status = 1; status > 0; slices++) {
		int64_t budget = SLICE;
		status = sight_survey_run(&survey, &budget);
		ck_assert_int_gt(budget, -OVERRUN_MAX);
	}
	return slices;
}

START_TEST(a_region_of_many_walls_is_found_in_slices)
{
	struct sight_index index;
	struct sight_region region = {0};
	double area = RING_WALLS * 100 * 100 * sin(2 * M_PI / RING_WALLS) / 2;

	start_with_a_ring(&index);
	int slices = survey_in_slices(&region, index.view, 0);
	ck_assert(slices > RING_WALLS / SLICE && slices < 20 * RING_WALLS / SLICE);
	ck_assert_uint_eq(region.count, RING_WALLS);
	ck_assert_double_eq_tol(region.area, area, 1e-6);

	survey_in_slices(&region, index.view, 0.01);
	ck_assert_uint_lt(region.count, 3000);
	sight_region_finish(&region);
	sight_index_finish(&index);
}
END_TEST

#define TANGENTS 600

/* Long walls that touch a circle, in no order. Each crosses most of the others. */
static struct sight_point tangent_point(const void *unused, size_t index)
{
	size_t place = index / 2 * 247;
	struct sight_point out = sight_direction(360.0 * (double)place / TANGENTS);

	return sight_along(sight_along(origin, out, 50), (struct sight_point){out.y, -out.x},
			   index % 2 ? 500 : -500);
}

START_TEST(walls_that_cross_and_hide_one_another_leave_one_piece_each)
{
	struct sight_index index;
	struct sight_region region = {0};
	struct sight_run *run =
		sight_run_create("star", 0, NULL, tangent_point, 2 * TANGENTS, SIGHT_JOIN_PAIRS);

	start_with_a_ring(&index);
	sight_index_add(&index, run);
	sight_run_release(run);
	while (update_a_little(&index) > 0)
		continue;
	ck_assert_uint_eq(index.view->tree_count, 2);
	survey_in_slices(&region, index.view, 0);
	ck_assert_uint_eq(region.count, TANGENTS);
	ck_assert_double_eq_tol(region.area, TANGENTS * 50 * 50 * tan(M_PI / TANGENTS), 1e-6);
	sight_region_finish(&region);
	sight_index_finish(&index);
}
END_TEST

START_TEST(a_disc_behind_many_walls_is_decided_in_slices)
{
	static struct sight_probe probe;
	struct sight_index index;
	struct sight_cone cone = sight_cone_make(origin, 0, 360, 1e4);
	int64_t budget = SLICE;

	start_with_a_ring(&index);
	enum sight_verdict verdict = sight_probe_start(
		&probe, index.view, &cone, (struct sight_disc){{1000, 0}, 899}, &budget);
	ck_assert_int_eq(verdict, SIGHT_UNDECIDED);
	while (verdict == SIGHT_UNDECIDED) {
		budget = SLICE;
		verdict = sight_probe_resume(&probe, &budget);
		ck_assert_int_gt(budget, -OVERRUN_MAX);
	}
	ck_assert_int_eq(verdict, SIGHT_BLOCKED);
	sight_index_finish(&index);
}
END_TEST

static struct sight_point halving_point(const void *unused, size_t index)
{
	return (struct sight_point){ldexp(1, 20 - (int)(index % 1000)), 0};
}

/* A cut at the mean takes only a few of these off the top. */
START_TEST(no_map_makes_a_tree_too_deep)
{
	struct sight_index index;
	struct sight_run *run =
		sight_run_create("row", 0, NULL, halving_point, RING_WALLS, SIGHT_JOIN_PAIRS);
	int64_t budget = SIGHT_BUDGET_UNLIMITED;

	ck_assert_int_eq(sight_index_init(&index), 0);
	sight_index_add(&index, run);
	sight_run_release(run);
	ck_assert_int_eq(sight_index_update(&index, &budget), 0);
	ck_assert_int_lt(index.view->trees[0]->nodes[index.builder.node_count - 1].depth,
			 SIGHT_TREE_DEPTH_MAX);
	ck_assert(sees_as_far_as(index.view, 5));
	sight_index_finish(&index);
}
END_TEST

/* The other tests use the widest lanes that the processor has. */
START_TEST(the_search_in_four_lanes_finds_the_same_walls)
{
	struct sight_index index;
	uint64_t seed = 1;
	int blocked_count = 0;

	start_with_a_ring(&index);
	for (int i = 0; i < 2000; i++) {
		struct sight_point from = {unit_random_between(&seed, -120, 120), 3};
		struct sight_point to =
			ring_point(&(double){99 + i % 3}, unit_random_below(&seed, RING_WALLS));
		struct sight_search search = {.view = index.view, .line = {from, to}};
		int64_t budget = 0;

		sight_search_narrow(&search, from, to);
		ck_assert_ptr_eq(search.found, sight_view_blocker(index.view, from, to, &budget));
		blocked_count += search.found != NULL;
	}
	ck_assert(blocked_count > 500 && blocked_count < 1500);
	sight_index_finish(&index);
}
END_TEST

void unit_register(TCase *tests)
{
	tcase_add_test(tests, the_search_in_four_lanes_finds_the_same_walls);
	tcase_add_test(tests, an_edition_stays_whole_while_the_next_is_built);
	tcase_add_test(tests, moving_one_wall_among_many_takes_one_slice);
	tcase_add_test(tests, a_region_of_many_walls_is_found_in_slices);
	tcase_add_test(tests, walls_that_cross_and_hide_one_another_leave_one_piece_each);
	tcase_add_test(tests, a_disc_behind_many_walls_is_decided_in_slices);
	tcase_add_test(tests, no_map_makes_a_tree_too_deep);
}

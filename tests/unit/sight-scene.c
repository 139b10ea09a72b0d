/* Cones whose work is cut short or falls together, which no client can bring about at will. */
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "daemon/scene/sight/cone.h"
#include "tests/unit/play.h"
#include "tests/unit/unit.h"

static void place_target(struct scene *scene, const char *name, const char *at)
{
	struct options options = {0};

	ck_assert_int_eq(options_set_word(&options, &target_option_table, at, NULL), 0);
	ck_assert_int_eq(targets_set(scene, name, &options, 0, NULL), 0);
}

static void count_entries(void *count, const struct scene_event *event)
{
	*(int *)count += event->type == EVENT_SIGHT_ENTER;
}

START_TEST(a_far_target_that_comes_near_as_the_cone_turns_is_seen)
{
	struct scene *scene = play_scene(640, 480);
	int entries = 0;

	place_target(scene, "behind", "at=90,100");
	place_target(scene, "comer", "at=600,100");
	play(scene, "cone set c at=100,100 range=50 fov=90 sweep=0:10");
	play_tick(scene);
	scene->listener = count_entries;
	scene->listener_data = &entries;
	place_target(scene, "comer", "at=130,100");
	play_tick(scene);
	ck_assert_int_eq(entries, 1);
	scene_destroy(scene);
}
END_TEST

static void note_seen(void *seen, const struct scene_event *event)
{
	((bool *)seen)[strrchr(event->fields, '=')[1] - 'a'] = event->type == EVENT_SIGHT_ENTER;
}

/* A cone remembers who is out of its range. That must never outlive a move of either. */
START_TEST(events_agree_with_geometry_as_targets_cross_the_range_of_a_turning_cone)
{
	struct scene *scene = play_scene(640, 480);
	struct sight_point places[6] = {{0, 0}};
	bool seen[ARRAY_LENGTH(places)] = {false};
	uint64_t seed = 7;
	int sightings = 0;

	scene->listener = note_seen;
	scene->listener_data = seen;
	play(scene, "cone set c at=200,200 range=100.5 fov=100 sweep=0:359 period=300ms");
	for (int step = 0; step < 3000; step++) {
		size_t moved = unit_random_below(&seed, 8 * ARRAY_LENGTH(places));
		char at[32];

		if (moved < ARRAY_LENGTH(places)) {
			places[moved] = (struct sight_point){
				100.25 + (double)unit_random_below(&seed, 200),
				100.25 + (double)unit_random_below(&seed, 200)};
			snprintf(at, sizeof(at), "at=%g,%g", places[moved].x, places[moved].y);
			place_target(scene, (char[]){(char)('a' + moved), '\0'}, at);
		} else if (step % 50 == 0) {
			play(scene, "cone set c range=%d.5",
			     60 + (int)unit_random_below(&seed, 60));
		}
		play_tick(scene);

		struct sight_cone cone =
			cone_pose(object_table_first(&cones_of(scene)->table)).shape;
		for (size_t i = 0; i < ARRAY_LENGTH(places); i++) {
			double dx = places[i].x - 200;
			double dy = 200 - places[i].y;
			double off = fabs(remainder(atan2(dy, dx) * 180 / M_PI - cone.facing, 360));

			ck_assert_int_eq(seen[i], hypot(dx, dy) < cone.range && off <= 50);
			sightings += seen[i];
		}
	}
	ck_assert_int_gt(sightings, 1000);
	scene_destroy(scene);
}
END_TEST

START_TEST(the_turn_to_be_drawn_passes_on_from_a_cone_that_is_removed)
{
	struct scene *scene = play_scene(640, 480);
	struct cones *cones = cones_of(scene);

	for (const char *name = "abc"; *name; name++)
		play(scene, "cone set %c at=100,100 show", *name);
	cone_state_outdate(&cones->states, TAILQ_FIRST(&cones->states.all));
	ck_assert(!cone_regions_work(&cones->regions, &(int64_t){1}));
	ck_assert_str_eq(cones->regions.next->name, "b");
	scene_clear(scene, "b");
	ck_assert_str_eq(cones->regions.next->name, "c");
	scene_destroy(scene);
}
END_TEST

void unit_register(TCase *tests)
{
	tcase_add_test(tests, a_far_target_that_comes_near_as_the_cone_turns_is_seen);
	tcase_add_test(tests,
		       events_agree_with_geometry_as_targets_cross_the_range_of_a_turning_cone);
	tcase_add_test(tests, the_turn_to_be_drawn_passes_on_from_a_cone_that_is_removed);
}

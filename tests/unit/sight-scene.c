/* Cones whose work is cut short or falls together, which no client can bring about at will. */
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
	*(int *)count += strcmp(event->type, "sight.enter") == 0;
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
	tcase_add_test(tests, the_turn_to_be_drawn_passes_on_from_a_cone_that_is_removed);
}

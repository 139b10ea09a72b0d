/* The plane policy, run against a model of a card on a clock of its own. */
#include "daemon/output/drm/plane-policy.h"

#include "common/clock.h"
#include "tests/unit/unit.h"

#define ACTION_COUNT (ACTION_RESTORE_CONSOLE + 1)
#define SECONDS(count) ((count)*NS_PER_SECOND)

static struct world {
	struct plane_policy policy;
	struct display_state card;
	struct decision last;
	int64_t now_ns;
	int lease_result;
	int commit_result;
	bool fights;
	unsigned done[ACTION_COUNT];
} world;

static void show_console(void)
{
	world.card.content = CONTENT_CONSOLE;
	world.card.has_mode = true;
	world.card.has_master = world.card.has_lease = false;
	if (world.card.plane == PLANE_ON)
		world.card.plane = PLANE_OFF;
}

static int commit(enum action action)
{
	ck_assert(action == ACTION_TAKE ? !world.card.has_master : world.card.has_lease);
	ck_assert(world.card.plane == PLANE_OFF || world.card.too_large);
	ck_assert(world.card.has_mode && !world.card.asleep);
	world.card.too_large = false;
	world.card.has_buffer = true;
	if (action != ACTION_TEST && world.commit_result == 0)
		world.card.plane = PLANE_ON;
	return world.commit_result;
}

static int carry_out(enum action action)
{
	struct display_state *card = &world.card;

	world.done[action]++;
	if (action == ACTION_LOOK_AGAIN)
		return 0;
	if (action == ACTION_LEASE) {
		ck_assert(card->has_master && card->content == CONTENT_PROGRAM);
		card->has_lease = world.lease_result == 0;
		card->situation += card->has_lease;
		return world.lease_result;
	}
	if (action == ACTION_REMOVE) {
		card->has_buffer = card->buffer_is_stale = false;
		card->plane = card->plane == PLANE_ON ? PLANE_OFF : card->plane;
		return 0;
	}
	if (action != ACTION_RESTORE_CONSOLE)
		return commit(action);
	ck_assert(!card->has_master);
	show_console();
	return 0;
}

static enum reason look(void)
{
	for (int steps = 0;; steps++) {
		ck_assert_int_lt(steps, 5);
		world.last = plane_policy_decide(&world.policy, &world.card, world.now_ns);
		if (world.last.action == ACTION_NONE)
			break;
		int result = carry_out(world.last.action);
		plane_policy_record(&world.policy, world.last.action, result, world.now_ns);
	}
	ck_assert_int_gt(world.last.wake_ns, world.now_ns);
	return world.last.reason;
}

static enum reason ask(void)
{
	world.card.asked = true;
	look();
	world.card.asked = false;
	return world.last.reason;
}

static enum reason pass(int64_t duration_ns)
{
	int64_t end_ns = world.now_ns + duration_ns;

	while (world.last.wake_ns <= end_ns) {
		world.now_ns = world.last.wake_ns;
		if (world.fights && world.card.plane == PLANE_ON)
			world.card.plane = PLANE_OFF;
		look();
	}
	world.now_ns = end_ns;
	return world.last.reason;
}

static void hint(void)
{
	world.last.wake_ns = plane_policy_notice(&world.policy, world.now_ns);
}

static void start_program(void)
{
	world.card.has_master = world.card.has_mode = true;
	world.card.content = CONTENT_PROGRAM;
	hint();
}

static void end_program(void)
{
	world.card.has_master = world.card.has_lease = false;
	world.card.content = CONTENT_NOTHING;
	hint();
}

static void boot(void)
{
	world = (struct world){
		.card = {.plane = PLANE_OFF, .has_fbdev = true, .fbdev_is_usable = true},
		.now_ns = SECONDS(100),
	};
	show_console();
	look();
}

static void show_above_program(void)
{
	start_program();
	world.card.shown = true;
	ck_assert_int_eq(look(), REASON_NONE);
}

START_TEST(ten_minutes_on_screen_take_one_lease_and_one_commit)
{
	show_above_program();
	ck_assert_int_eq(pass(SECONDS(600)), REASON_NONE);
	ck_assert_uint_eq(world.done[ACTION_LEASE], 1);
	ck_assert_uint_eq(world.done[ACTION_PLACE], 1);
	ck_assert_uint_eq(world.done[ACTION_REMOVE], 0);
}
END_TEST

START_TEST(with_nothing_shown_it_neither_leases_nor_wakes)
{
	start_program();
	pass(SECONDS(3));
	ck_assert_int_eq(world.last.wake_ns, NEVER);
	ck_assert_uint_eq(world.done[ACTION_LEASE], 0);
}
END_TEST

START_TEST(a_question_is_answered_by_a_test_and_no_commit)
{
	start_program();
	for (int i = 0; i < 10; i++) {
		ck_assert_int_eq(ask(), REASON_NONE);
		pass(SECONDS(60));
	}
	ck_assert_uint_eq(world.done[ACTION_TEST], 1);
	ck_assert_uint_eq(world.done[ACTION_PLACE], 0);
	ck_assert(!world.card.has_buffer);
}
END_TEST

START_TEST(the_plane_comes_off_only_after_being_empty_for_a_while)
{
	show_above_program();
	for (int i = 0; i < 21; i++) {
		world.card.shown = i % 2;
		look();
		pass(SECONDS(3));
	}
	ck_assert_uint_eq(world.done[ACTION_REMOVE], 0);
	pass(SECONDS(3));
	ck_assert_int_eq(world.card.plane, PLANE_OFF);
	ck_assert_int_eq(world.last.wake_ns, NEVER);
}
END_TEST

START_TEST(a_quick_handover_keeps_the_plane_with_no_new_lease)
{
	show_above_program();
	end_program();
	ck_assert_int_eq(pass(300 * NS_PER_MS), REASON_NO_PICTURE);
	start_program();
	ck_assert_int_eq(pass(SECONDS(5)), REASON_NONE);
	ck_assert_uint_eq(world.done[ACTION_LEASE] + world.done[ACTION_PLACE], 2);
	ck_assert_uint_eq(world.done[ACTION_RESTORE_CONSOLE], 0);
}
END_TEST

START_TEST(a_driver_that_must_be_told_of_pixels_gets_a_new_lease_after_a_handover)
{
	world.card.needs_lease = true;
	show_above_program();
	end_program();
	look();
	start_program();
	look();
	ck_assert(world.card.has_lease);
	ck_assert_uint_eq(world.done[ACTION_PLACE], 1);
}
END_TEST

START_TEST(beside_a_lit_marquee_the_console_waits_for_a_slow_launch_and_still_returns)
{
	world.card.spare_is_lit = true;
	show_above_program();
	end_program();
	pass(SECONDS(9));
	ck_assert_uint_eq(world.done[ACTION_RESTORE_CONSOLE], 0);
	pass(SECONDS(2));
	ck_assert_uint_eq(world.done[ACTION_RESTORE_CONSOLE], 1);
}
END_TEST

START_TEST(the_console_returns_after_a_crash_whether_or_not_something_is_shown)
{
	world.card.shown = _i;
	start_program();
	pass(SECONDS(10));
	end_program();
	ck_assert_int_eq(pass(SECONDS(2)), REASON_NONE);
	ck_assert_int_eq(world.last.route, ROUTE_FBDEV);
	ck_assert_uint_eq(world.done[ACTION_RESTORE_CONSOLE], 1);
}
END_TEST

START_TEST(a_program_that_has_not_set_its_mode_is_left_alone)
{
	world.card.shown = world.card.has_master = true;
	look();
	pass(SECONDS(10));
	world.card.content = CONTENT_NOTHING;
	pass(SECONDS(10));
	ck_assert_uint_eq(world.done[ACTION_LEASE] + world.done[ACTION_RESTORE_CONSOLE], 0);
}
END_TEST

START_TEST(a_new_mode_gets_a_new_buffer_on_the_same_lease)
{
	show_above_program();
	world.card.buffer_is_stale = true;
	world.card.situation++;
	ck_assert_int_eq(pass(50 * NS_PER_MS), REASON_NONE);
	ck_assert_uint_eq(world.done[ACTION_PLACE], 2);
	ck_assert_uint_eq(world.done[ACTION_LEASE], 1);
}
END_TEST

START_TEST(the_plane_stays_on_a_sleeping_screen_but_not_on_a_crtc_that_is_off)
{
	show_above_program();
	world.card.asleep = true;
	ck_assert_int_eq(look(), REASON_SCREEN_OFF);
	ck_assert_int_eq(world.card.plane, PLANE_ON);
	world.card.has_mode = false;
	ck_assert_int_eq(look(), REASON_SCREEN_OFF);
	ck_assert_int_eq(world.card.plane, PLANE_OFF);
}
END_TEST

START_TEST(two_removals_for_each_return_from_another_vt_are_no_fight)
{
	show_above_program();
	for (int i = 0; i < 20; i++) {
		show_console();
		look();
		ck_assert_int_eq(world.last.route, ROUTE_FBDEV);
		start_program();
		world.card.has_lease = true;
		for (int removal = 0; removal <= 2; removal++) {
			world.card.plane = PLANE_OFF;
			ck_assert_int_eq(pass(50 * NS_PER_MS), REASON_NONE);
		}
	}
}
END_TEST

START_TEST(a_program_that_leaves_its_vt_during_a_look_is_not_taken_for_a_new_one)
{
	show_above_program();

	struct display_state torn = world.card;
	torn.has_lease = false;
	torn.plane = PLANE_OFF;
	torn.situation++;
	ck_assert_int_eq(plane_policy_decide(&world.policy, &torn, world.now_ns).action,
			 ACTION_LOOK_AGAIN);
	if (_i)
		show_console();
	else
		world.card = torn;
	ck_assert_int_eq(look(), REASON_NONE);
	ck_assert_uint_eq(world.done[ACTION_LEASE], _i ? 1 : 2);
}
END_TEST

START_TEST(a_program_that_fights_for_the_plane_is_left_alone_until_it_ends)
{
	show_above_program();
	world.fights = true;
	ck_assert_int_eq(pass(SECONDS(600)), REASON_CONTESTED);
	hint();
	ck_assert_int_eq(ask(), REASON_CONTESTED);
	ck_assert_uint_eq(world.done[ACTION_PLACE], 4);
	world.fights = false;
	end_program();
	look();
	show_above_program();
}
END_TEST

START_TEST(a_plane_shrinks_only_once_what_is_shown_has_kept_its_place_for_a_while)
{
	show_above_program();
	world.card.too_large = true;
	for (int i = 0; i < 20; i++) {
		world.card.wanted.x2 = i;
		look();
		pass(SECONDS(9));
	}
	ck_assert_uint_eq(world.done[ACTION_PLACE], 1);
	ck_assert_int_eq(pass(SECONDS(60)), REASON_NONE);
	ck_assert_uint_eq(world.done[ACTION_PLACE], 2);
}
END_TEST

START_TEST(a_screen_that_must_be_told_of_pixels_is_not_taken_from_the_console)
{
	world.policy.take_master = world.card.needs_lease = world.card.shown = true;
	ck_assert_int_eq(look(), REASON_NONE);
	ck_assert_int_eq(world.last.route, ROUTE_FBDEV);
}
END_TEST

START_TEST(failed_searches_back_off_however_often_someone_asks)
{
	world.lease_result = -ESRCH;
	start_program();
	for (int i = 0; i < 6000; i++) {
		ck_assert_int_eq(ask(), REASON_LEASE_FAILED);
		pass(10 * NS_PER_MS);
	}
	ck_assert_uint_lt(world.done[ACTION_LEASE], 14);
}
END_TEST

START_TEST(a_helper_that_was_just_enabled_is_found_by_the_next_question)
{
	world.lease_result = -ENOTCONN;
	world.card.shown = true;
	start_program();
	ck_assert_int_eq(pass(SECONDS(60)), REASON_NO_LEASE);
	world.lease_result = 0;
	ck_assert_int_eq(ask(), REASON_NONE);
}
END_TEST

START_TEST(refused_commits_back_off_and_are_reported)
{
	world.commit_result = -EINVAL;
	world.card.shown = true;
	start_program();
	ck_assert_int_eq(pass(SECONDS(60)), REASON_REFUSED);
	ck_assert_uint_lt(world.done[ACTION_PLACE], 9);
}
END_TEST

START_TEST(master_is_taken_only_if_configured_and_only_to_show_something)
{
	world.policy.take_master = _i;
	ck_assert_int_eq(ask(), REASON_NONE);
	ck_assert_uint_eq(world.done[ACTION_TAKE], 0);
	world.card.shown = true;
	ck_assert_int_eq(look(), REASON_NONE);
	ck_assert_int_eq(world.last.route, _i ? ROUTE_PLANE : ROUTE_FBDEV);
}
END_TEST

START_TEST(each_output_says_when_it_is_not_the_one_on_screen)
{
	world.policy.kind = OUTPUT_DRM;
	ck_assert_int_eq(ask(), REASON_NO_PROGRAM);
	world.policy.kind = OUTPUT_FBDEV;
	start_program();
	ck_assert_int_eq(ask(), REASON_COVERED);
	world.policy.kind = OUTPUT_AUTO;
	world.card.plane = PLANE_ABSENT;
	ck_assert_int_eq(ask(), REASON_NO_PLANE);
}
END_TEST

static void disturb(uint64_t *seed)
{
	struct display_state *card = &world.card;
	void (*const events[])(void) = {start_program, end_program, show_console};
	bool *const switches[] = {&card->shown, &card->asleep, &card->has_mode, &world.fights,
				  &world.policy.take_master};

	if (unit_random_below(seed, 2))
		events[unit_random_below(seed, 3)]();
	else
		*switches[unit_random_below(seed, 5)] ^= true;
	world.lease_result = unit_random_below(seed, 4) ? 0 : -ESRCH;
	world.commit_result = unit_random_below(seed, 4) ? 0 : -EINVAL;
	card->buffer_is_stale = card->has_buffer && !unit_random_below(seed, 8);
}

/* carry_out() asserts that every action is a safe one. */
START_TEST(whatever_happens_visible_is_never_claimed_falsely)
{
	const struct display_state *card = &world.card;
	uint64_t seed = 3;
	unsigned visible = 0;

	for (int i = 0; i < 3000; i++) {
		disturb(&seed);
		look();
		if (pass((int64_t)unit_random_below(&seed, 700) * NS_PER_MS) || !card->shown)
			continue;
		visible++;
		ck_assert(card->has_mode && !card->asleep);
		ck_assert(world.last.route == ROUTE_FBDEV ? card->content == CONTENT_CONSOLE
							  : card->plane == PLANE_ON);
	}
	ck_assert_uint_gt(visible, 100);
}
END_TEST

void unit_register(TCase *tests)
{
	tcase_add_checked_fixture(tests, boot, NULL);
	tcase_add_test(tests, ten_minutes_on_screen_take_one_lease_and_one_commit);
	tcase_add_test(tests, with_nothing_shown_it_neither_leases_nor_wakes);
	tcase_add_test(tests, a_question_is_answered_by_a_test_and_no_commit);
	tcase_add_test(tests, the_plane_comes_off_only_after_being_empty_for_a_while);
	tcase_add_test(tests, a_quick_handover_keeps_the_plane_with_no_new_lease);
	tcase_add_test(tests,
		       a_driver_that_must_be_told_of_pixels_gets_a_new_lease_after_a_handover);
	tcase_add_test(tests,
		       beside_a_lit_marquee_the_console_waits_for_a_slow_launch_and_still_returns);
	tcase_add_loop_test(
		tests, the_console_returns_after_a_crash_whether_or_not_something_is_shown, 0, 2);
	tcase_add_test(tests, a_program_that_has_not_set_its_mode_is_left_alone);
	tcase_add_test(tests, a_new_mode_gets_a_new_buffer_on_the_same_lease);
	tcase_add_test(tests, the_plane_stays_on_a_sleeping_screen_but_not_on_a_crtc_that_is_off);
	tcase_add_test(tests, two_removals_for_each_return_from_another_vt_are_no_fight);
	tcase_add_loop_test(
		tests, a_program_that_leaves_its_vt_during_a_look_is_not_taken_for_a_new_one, 0, 2);
	tcase_add_test(tests, a_program_that_fights_for_the_plane_is_left_alone_until_it_ends);
	tcase_add_test(tests,
		       a_plane_shrinks_only_once_what_is_shown_has_kept_its_place_for_a_while);
	tcase_add_test(tests, a_screen_that_must_be_told_of_pixels_is_not_taken_from_the_console);
	tcase_add_test(tests, failed_searches_back_off_however_often_someone_asks);
	tcase_add_test(tests, a_helper_that_was_just_enabled_is_found_by_the_next_question);
	tcase_add_test(tests, refused_commits_back_off_and_are_reported);
	tcase_add_loop_test(tests, master_is_taken_only_if_configured_and_only_to_show_something, 0,
			    2);
	tcase_add_test(tests, each_output_says_when_it_is_not_the_one_on_screen);
	tcase_add_test(tests, whatever_happens_visible_is_never_claimed_falsely);
}

/* The whole display loop on made-up cards: what it says, and what it does to the program. */
#include "daemon/output/drm/display-loop.h"

#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/socket.h>

#include "tests/unit/fake-card.h"
#include "tests/unit/unit.h"

#define CONSOLE 3
#define GAME 5
#define VIDEO 6
#define CELLS(...) ((pixman_box32_t){__VA_ARGS__})
#define CORNER CELLS(3, 3, 4, 4)
#define NOTHING CELLS(0)

static struct machine {
	const char *fbdev_path;
	bool has_master;
	const char *board;
	unsigned long parameter;
	struct output_settings settings;
	struct display_loop display;
	struct surface *surface;
	struct report report;
	unsigned retractions; /* reports that did not say visible */
} machine;

/* These take the place of sysfs.c. /dev/zero can be mapped, and the fake card answers for it. */
void sysfs_read_cards(struct sysfs_cards *sysfs)
{
	*sysfs = (struct sysfs_cards){{{0, "/dev/zero", "", "", {{"HDMI-A-1", true, true}}, 1}}, 1};
	snprintf(sysfs->cards[0].framebuffer, sizeof sysfs->cards[0].framebuffer, "%s",
		 machine.fbdev_path);
}

bool sysfs_is_same_device(const char *path, const char *node)
{
	return strcmp(path, node) == 0;
}

unsigned long sysfs_read_number(const char *path)
{
	return machine.parameter;
}

bool sysfs_board_is(const char *compatible)
{
	return machine.board && strcmp(machine.board, compatible) == 0;
}

bool fbdev_card_has_master(int fbdev)
{
	return machine.has_master;
}

/* There is no ooze-lease. */
int socket(int domain, int type, int protocol)
{
	errno = ENOTCONN;
	return -1;
}

static void take_report(void *data, const struct report *report)
{
	machine.report = *report;
	machine.retractions += report->reason != REASON_NONE;
}

static void take_surface(void *data, struct surface *surface)
{
	surface_destroy(machine.surface);
	machine.surface = surface;
}

static void configure(const char *key, const char *text)
{
	ck_assert_int_eq(output_settings_set(&machine.settings, key, text, NULL), 0);
	display_loop_configure(&machine.display, &machine.settings);
}

static void shut_down(void)
{
	display_loop_finish(&machine.display);
}

static void boot(const struct fake_card *card)
{
	shut_down();
	machine = (struct machine){
		.fbdev_path = "/dev/zero",
		.display = {.post_report = take_report, .post_surface = take_surface, .cancel = -1},
	};
	fake_card = *card;
	fake_card.heads[0] = (struct fake_head){true, 640, .framebuffer_id = CONSOLE};
	fake_card.console_sized = 1 << CONSOLE;
	output_settings_init(&machine.settings);
	configure("output", "auto");
}

static enum reason ask(pixman_box32_t cells)
{
	display_loop_look(&machine.display, cells, true);
	return machine.report.reason;
}

/* A new program, which lends nothing. */
static void start_game(void)
{
	leases_finish(&machine.display.overlay.leases);
	machine.has_master = true;
	fake_card.heads[0].framebuffer_id = GAME;
}

static void lend(void)
{
	struct leases *leases = &machine.display.overlay.leases;

	ask(NOTHING);
	leases->items[leases->count++] = (struct lease){
		.fd = open("/dev/null", O_RDONLY | O_CLOEXEC),
		.authority = AUTHORITY_LENT,
		.serial = ++leases->last_serial,
		.objects = {FAKE_CRTC},
		.plane_id = machine.report.plane_id,
	};
}

static enum reason show_above_game(pixman_box32_t cells)
{
	start_game();
	lend();
	return ask(cells);
}

static void assert_plane_covers(uint64_t x, uint64_t y, uint64_t width, uint64_t height)
{
	ck_assert_uint_eq(fake_card.values[FAKE_CRTC_X], x);
	ck_assert_uint_eq(fake_card.values[FAKE_CRTC_Y], y);
	ck_assert_uint_eq(fake_card.values[FAKE_CRTC_W], width);
	ck_assert_uint_eq(fake_card.values[FAKE_CRTC_H], height);
	ck_assert_uint_eq(fake_card.values[FAKE_SRC_X], (x - (uint64_t)machine.surface->area.x1)
								<< 16);
	ck_assert_uint_eq(fake_card.values[FAKE_SRC_Y], (y - (uint64_t)machine.surface->area.y1)
								<< 16);
}

START_TEST(a_program_on_an_overlay_plane_alone_is_a_program)
{
	boot(&fake_i915);
	ck_assert_int_eq(ask(CORNER), REASON_NONE);
	ck_assert_int_eq(machine.report.route, ROUTE_FBDEV);
	machine.has_master = true;
	fake_card.heads[0].framebuffer_id = _i ? CONSOLE : 0;
	fake_card.planes[1].framebuffer_id = VIDEO;
	ck_assert_int_eq(ask(CORNER), REASON_NO_LEASE);
	ck_assert_ptr_null(machine.surface);
	lend();
	ck_assert_int_eq(ask(CORNER), REASON_NONE);
	ck_assert_uint_eq(fake_card.committed_plane, FAKE_PLANE + 2);
}
END_TEST

START_TEST(a_cursor_or_another_screens_plane_hides_nothing)
{
	boot(&fake_vc4);
	fake_card.planes[5].framebuffer_id = VIDEO;
	fake_card.planes[4].framebuffer_id = VIDEO + 1;
	fake_card.planes[4].crtc_index = 1;
	ck_assert_int_eq(ask(CORNER), REASON_NONE);
	ck_assert_int_eq(machine.report.route, ROUTE_FBDEV);
}
END_TEST

START_TEST(beneath_the_programs_plane_it_is_not_visible)
{
	boot(&fake_i915);
	fake_card.planes[2].framebuffer_id = VIDEO;
	ck_assert_int_eq(show_above_game(NOTHING), REASON_OBSCURED);
	ck_assert_int_eq(ask(CORNER), REASON_OBSCURED);
	ck_assert_uint_eq(fake_card.planes[2].framebuffer_id, VIDEO);
	fake_card.planes[2].framebuffer_id = 0;
	ck_assert_int_eq(ask(CORNER), REASON_NONE);
	fake_card.planes[2].framebuffer_id = VIDEO;
	ck_assert_int_eq(ask(CORNER), REASON_OBSCURED);
	ck_assert_uint_eq(fake_card.commits, 1);
}
END_TEST

START_TEST(a_plane_that_could_be_raised_above_ours_hides_it_only_when_it_is)
{
	boot(&fake_vc4);
	fake_card.planes[4].framebuffer_id = VIDEO;
	ck_assert_int_eq(show_above_game(CORNER), REASON_NONE);
	fake_card.planes[4].zpos = 17;
	ck_assert_int_eq(ask(CORNER), REASON_OBSCURED);
}
END_TEST

START_TEST(it_moves_to_a_free_plane_above_the_programs)
{
	boot(&fake_vc4);
	fake_card.planes[3].framebuffer_id = fake_card.planes[4].framebuffer_id = VIDEO;
	ck_assert_int_eq(show_above_game(CORNER), REASON_NONE);
	fake_card.planes[3].zpos = 17;
	fake_card.planes[4].framebuffer_id = 0;
	ck_assert_int_eq(ask(CORNER), REASON_NO_LEASE);
	lend();
	ck_assert_int_eq(ask(CORNER), REASON_NONE);
	ck_assert_uint_eq(fake_card.committed_plane, FAKE_PLANE + 4);
	ck_assert_uint_eq(fake_card.planes[2].framebuffer_id, 0);
}
END_TEST

static const struct {
	const char *driver;
	bool on_panel;
	bool is_told;
	enum reason with_lease;
	enum reason without;
} flushes[] = {
	{"i915", true, true, REASON_NONE, REASON_NO_LEASE},
	{"i915", false, true, REASON_NONE, REASON_NONE},
	{"xe", false, true, REASON_NONE, REASON_NO_LEASE},
	{"amdgpu", true, false, REASON_SELF_REFRESH, REASON_SELF_REFRESH},
	{"amdgpu", false, false, REASON_NONE, REASON_NONE},
	{"rockchip", false, false, REASON_NONE, REASON_NONE},
};

START_TEST(with_no_way_to_announce_new_pixels_it_is_not_visible)
{
	boot(&fake_i915);
	fake_card.driver = flushes[_i].driver;
	fake_card.heads[0].is_panel = flushes[_i].on_panel;
	ck_assert_int_eq(show_above_game(CORNER), flushes[_i].with_lease);
	ck_assert_int_eq(machine.surface->needs_flush, flushes[_i].is_told);
	start_game();
	ck_assert_int_eq(ask(CORNER), flushes[_i].without);
	lend();
	ck_assert_int_eq(ask(CORNER), flushes[_i].with_lease);
	ck_assert_uint_eq(fake_card.flushes, flushes[_i].is_told);
	ck_assert_uint_eq(fake_card.commits, 1);
}
END_TEST

START_TEST(an_amdgpu_panel_is_trusted_once_both_kinds_of_self_refresh_are_off)
{
	boot(&fake_amdgpu);
	fake_card.heads[0].is_panel = true;
	machine.parameter = _i ? 0x610 : 0x200;
	ck_assert_int_eq(show_above_game(CORNER), _i ? REASON_NONE : REASON_SELF_REFRESH);
}
END_TEST

START_TEST(on_amdgpu_the_plane_reaches_the_origin_and_is_never_too_small)
{
	boot(&fake_amdgpu);
	configure("crop", (const char *[]){"auto", "75%,75% 100%,100%", "2,2 10,10"}[_i]);
	ck_assert_int_eq(show_above_game(_i < 2 ? CORNER : CELLS(0, 0, 1, 1)), REASON_NONE);
	assert_plane_covers(0, 0, _i < 2 ? 640 : 24, _i < 2 ? 320 : 24);
}
END_TEST

START_TEST(on_vc4_the_plane_covers_what_is_shown_and_under_margins_the_origin_too)
{
	boot(&fake_vc4);
	ck_assert_int_eq(show_above_game(CELLS(2, 1, 3, 2)), REASON_NONE);
	assert_plane_covers(320, 80, 160, 80);
	fake_card.heads[0].margin = 16;
	ck_assert_int_eq(ask(CELLS(2, 1, 3, 2)), REASON_NONE);
	assert_plane_covers(0, 0, 480, 160);
	configure("crop", "none");
	ck_assert_int_eq(ask(CELLS(2, 1, 3, 2)), REASON_NONE);
	assert_plane_covers(0, 0, 640, 320);
}
END_TEST

START_TEST(a_thing_that_roams_the_screen_costs_at_most_seven_commits_and_no_new_buffer)
{
	uint64_t seed = 1;

	boot(&fake_vc4);
	configure("rotate", _i ? "90" : "0");
	show_above_game(CELLS(1, 1, 2, 2));
	const struct surface *surface = machine.surface;
	machine.retractions = 0;
	for (int i = 0; i < 200; i++) {
		int x = (int)unit_random_below(&seed, 4);
		int y = (int)unit_random_below(&seed, 4);

		ask(CELLS(x, y, x + 1, y + 1));
	}
	assert_plane_covers(0, 0, 640, 320);
	ck_assert_uint_le(fake_card.commits, 7);
	ck_assert_uint_eq(machine.retractions, 0);
	ck_assert_ptr_eq(machine.surface, surface);
}
END_TEST

START_TEST(a_plane_that_cannot_grow_is_not_visible)
{
	boot(&fake_vc4);
	fake_card.pixels_max = 640 * 320 * 7 / 10;
	show_above_game(CORNER);
	ck_assert_int_eq(ask(CELLS(0, 0, 1, 1)), REASON_NONE);
	assert_plane_covers(0, 0, 160, 80);
	ck_assert_int_eq(ask(CELLS(0, 0, 4, 4)), REASON_REFUSED);
	ck_assert_int_eq(ask(CELLS(0, 0, 1, 1)), REASON_NONE);
	start_game();
	ck_assert_int_eq(ask(CELLS(0, 0, 1, 1)), REASON_NONE);
	ck_assert_int_eq(ask(CORNER), REASON_NO_LEASE);
}
END_TEST

START_TEST(amdgpu_is_asked_only_once_what_other_drivers_are_asked_for_each_program)
{
	boot(_i ? &fake_amdgpu : &fake_i915);
	for (int launches = 0; launches < 5; launches++)
		ck_assert_int_eq(show_above_game(NOTHING), REASON_NONE);
	ck_assert_int_eq(ask(CORNER), REASON_NONE);
	ck_assert_uint_eq(fake_card.tests, _i ? 1 : 6);
	ck_assert_uint_eq(fake_card.commits, 1);
}
END_TEST

START_TEST(amdgpus_refusal_is_remembered_until_the_next_program)
{
	boot(&fake_amdgpu);
	fake_card.planes[2].refused = true;
	ck_assert_int_eq(show_above_game(CORNER), REASON_REFUSED);
	machine.display.policy.refusal.until_ns = 0;
	ck_assert_int_eq(ask(CORNER), REASON_REFUSED);
	ck_assert_uint_eq(fake_card.tests, 1);
	fake_card.planes[2].refused = false;
	ck_assert_int_eq(show_above_game(CORNER), REASON_NONE);
}
END_TEST

START_TEST(a_board_whose_overlay_lies_beneath_has_no_plane)
{
	boot(&fake_rockchip);
	machine.board = "rockchip,rv1126";
	start_game();
	ck_assert_int_eq(ask(CORNER), REASON_NO_PLANE);
}
END_TEST

START_TEST(a_console_first_seen_beside_a_programs_buffer_is_known_once_that_goes)
{
	boot(&fake_i915);
	machine.has_master = true;
	fake_card.console_sized |= 1 << GAME;
	ask(CORNER);
	machine.has_master = false;
	fake_card.console_sized = 1 << CONSOLE;
	ck_assert_int_eq(ask(CORNER), REASON_NONE);
	ck_assert_int_eq(machine.report.route, ROUTE_FBDEV);
}
END_TEST

START_TEST(a_picture_left_by_a_program_is_not_taken_for_the_console)
{
	boot(&fake_i915);
	fake_card.console_sized |= 1 << GAME;
	start_game();
	ask(CORNER);
	machine.has_master = false;
	ck_assert_int_eq(ask(CORNER), REASON_NO_MASTER);
	fake_card.heads[0].framebuffer_id = CONSOLE;
	ck_assert_int_eq(ask(CORNER), REASON_NONE);
}
END_TEST

START_TEST(a_console_whose_fbdev_comes_late_does_not_keep_the_overlay_from_the_game)
{
	boot(&fake_i915);
	machine.fbdev_path = "";
	fake_card.heads[1] = fake_card.heads[0];
	ask(CORNER);
	machine.fbdev_path = "/dev/zero";
	ck_assert_int_eq(ask(CORNER), REASON_NONE);
	machine.has_master = true;
	fake_card.heads[1].framebuffer_id = GAME;
	ask(CORNER);
	ck_assert_str_eq(machine.report.connector, "HDMI-A-2");
}
END_TEST

START_TEST(a_card_that_gives_way_to_another_is_chosen_again_with_no_event)
{
	boot(&fake_meson);
	ask(CORNER);
	fake_card.driver = "vc4";
	fake_card.is_gone = true;
	display_loop_look(&machine.display, NOTHING, false);
	ck_assert_str_eq(machine.report.driver, "vc4");
}
END_TEST

START_TEST(a_sleeping_or_unplugged_screen_is_not_visible)
{
	boot(&fake_i915);
	show_above_game(CORNER);
	fake_card.heads[0].asleep = true;
	ck_assert_int_eq(ask(CORNER), REASON_SCREEN_OFF);
	fake_card.heads[0] = (struct fake_head){false, 640, .framebuffer_id = GAME};
	ck_assert_int_eq(ask(CORNER), REASON_NO_SCREEN);
}
END_TEST

START_TEST(a_new_mode_gets_a_plane_of_its_size_and_the_end_takes_it_off)
{
	boot(&fake_i915);
	show_above_game(CORNER);
	fake_card.heads[0].width = 320;
	ck_assert_int_eq(ask(CORNER), REASON_NONE);
	assert_plane_covers(0, 0, 320, 160);
	shut_down();
	ck_assert_uint_eq(fake_card.planes[2].framebuffer_id, 0);
}
END_TEST

START_TEST(visible_is_withdrawn_before_the_plane_is_put_back)
{
	boot(&fake_i915);
	show_above_game(CORNER);
	machine.retractions = 0;
	fake_card.planes[2].framebuffer_id = 0;
	ck_assert_int_eq(ask(CORNER), REASON_NONE);
	ck_assert_uint_eq(machine.retractions, 1);
}
END_TEST

START_TEST(a_framebuffer_that_cannot_be_drawn_in_is_not_visible)
{
	boot(&fake_i915);
	fake_card.has_palette = _i;
	machine.fbdev_path = _i ? "/dev/zero" : "/dev/null";
	ck_assert_int_eq(ask(CORNER), REASON_NO_FBDEV);
	ck_assert_ptr_null(machine.surface);
}
END_TEST

START_TEST(a_crop_outside_the_mode_is_not_visible)
{
	boot(&fake_i915);
	configure("crop", "700,0 800,100");
	ck_assert_int_eq(ask(NOTHING), REASON_CROPPED);
}
END_TEST

START_TEST(watching_a_program_takes_none_of_the_calls_that_hold_every_lock)
{
	boot(&fake_vc4);
	fake_card.planes[0].framebuffer_id = GAME;
	fake_card.planes[2].framebuffer_id = VIDEO;
	show_above_game(CORNER);
	fake_card.property_reads = 0;
	for (int i = 0; i < 10; i++)
		ck_assert_int_eq(ask(CORNER), REASON_NONE);
	ck_assert_uint_eq(fake_card.property_reads + fake_card.probes, 0);
	ck_assert_uint_eq(fake_card.tests + fake_card.commits, 2);
}
END_TEST

void unit_register(TCase *tests)
{
	tcase_add_checked_fixture(tests, NULL, shut_down);
	tcase_add_loop_test(tests, a_framebuffer_that_cannot_be_drawn_in_is_not_visible, 0, 2);
	tcase_add_test(tests, a_crop_outside_the_mode_is_not_visible);
	tcase_add_test(tests, watching_a_program_takes_none_of_the_calls_that_hold_every_lock);
	tcase_add_loop_test(tests, a_program_on_an_overlay_plane_alone_is_a_program, 0, 2);
	tcase_add_test(tests, a_cursor_or_another_screens_plane_hides_nothing);
	tcase_add_test(tests, beneath_the_programs_plane_it_is_not_visible);
	tcase_add_test(tests, a_plane_that_could_be_raised_above_ours_hides_it_only_when_it_is);
	tcase_add_test(tests, it_moves_to_a_free_plane_above_the_programs);
	tcase_add_loop_test(tests, with_no_way_to_announce_new_pixels_it_is_not_visible, 0,
			    sizeof flushes / sizeof *flushes);
	tcase_add_loop_test(
		tests, an_amdgpu_panel_is_trusted_once_both_kinds_of_self_refresh_are_off, 0, 2);
	tcase_add_loop_test(tests, on_amdgpu_the_plane_reaches_the_origin_and_is_never_too_small, 0,
			    3);
	tcase_add_test(tests,
		       on_vc4_the_plane_covers_what_is_shown_and_under_margins_the_origin_too);
	tcase_add_loop_test(
		tests, a_thing_that_roams_the_screen_costs_at_most_seven_commits_and_no_new_buffer,
		0, 2);
	tcase_add_test(tests, a_plane_that_cannot_grow_is_not_visible);
	tcase_add_loop_test(tests,
			    amdgpu_is_asked_only_once_what_other_drivers_are_asked_for_each_program,
			    0, 2);
	tcase_add_test(tests, amdgpus_refusal_is_remembered_until_the_next_program);
	tcase_add_test(tests, a_board_whose_overlay_lies_beneath_has_no_plane);
	tcase_add_test(tests,
		       a_console_first_seen_beside_a_programs_buffer_is_known_once_that_goes);
	tcase_add_test(tests, a_picture_left_by_a_program_is_not_taken_for_the_console);
	tcase_add_test(tests,
		       a_console_whose_fbdev_comes_late_does_not_keep_the_overlay_from_the_game);
	tcase_add_test(tests, a_card_that_gives_way_to_another_is_chosen_again_with_no_event);
	tcase_add_test(tests, a_sleeping_or_unplugged_screen_is_not_visible);
	tcase_add_test(tests, a_new_mode_gets_a_plane_of_its_size_and_the_end_takes_it_off);
	tcase_add_test(tests, visible_is_withdrawn_before_the_plane_is_put_back);
}

/* What input asks of the view, and panels under random changes. */
#include <stdio.h>
#include <string.h>

#include "daemon/render/raster/kernels.h"
#include "daemon/render/renderer.h"
#include "tests/unit/play.h"
#include "tests/unit/unit.h"

static struct scene *scene;
static struct renderer *renderer;
static struct view *view;

static void set_up(void)
{
	scene = play_scene(200, 150);
	renderer = renderer_create_with(kernels_available(0));
	view = renderer_view(renderer);
}

static void tear_down(void)
{
	renderer_destroy(renderer);
	scene_destroy(scene);
}

static const char *name_at(double x, double y)
{
	renderer_lay_out(renderer, scene, NULL);

	const struct press_area *area = view_pressable_at(view, x, y);
	return area ? area->name : "";
}

static uint32_t pixel_at(int x, int y)
{
	return play_pixels(renderer_draw(renderer, scene))[y * 200 + x];
}

START_TEST(the_topmost_pressable_wins_and_contents_count_as_their_panel)
{
	play(scene, "box set panel at=0,0 align=top-left layout=row padding=10 gap=0 pressable");
	play(scene, "box set plain in=panel size=20");
	play(scene, "timer start button 1h in=panel size=20 pressable");
	ck_assert_str_eq(name_at(15, 15), "panel");
	ck_assert_str_eq(name_at(30, 15), "button");
	ck_assert_str_eq(view_pressable_at(view, 30, 15)->kind, "timer");
	ck_assert_str_eq(name_at(60, 15), "");
	play(scene, "box set cover at=30,15 size=4 z=1");
	ck_assert_str_eq(name_at(30, 15), "button");
	play(scene, "box set cover pressable opacity=0");
	ck_assert_str_eq(name_at(30, 15), "cover");
}
END_TEST

START_TEST(what_is_fading_out_takes_no_input)
{
	play(scene, "box set panel fade=1s modal=all");
	play(scene, "box set button in=panel size=20 pressable");
	ck_assert_str_eq(name_at(100, 75), "button");
	ck_assert_int_eq(view_modal(view, false), MODAL_ALL);
	scene_advance(scene, NS_PER_SECOND);
	play(scene, "box set panel hidden");
	ck_assert_str_eq(name_at(100, 75), "");
	ck_assert_int_eq(view_modal(view, true), MODAL_NO);
	ck_assert_uint_eq(pixel_at(100, 75) >> 24, 255);
}
END_TEST

START_TEST(what_a_camera_hides_behind_the_bars_takes_no_press)
{
	play(scene, "space set world 100x150 origin=500,0");
	play(scene, "box set chest at=500,75 size=40 space=world pressable");
	ck_assert_str_eq(name_at(55, 75), "chest");
	ck_assert_str_eq(name_at(45, 75), "");
	play(scene, "space set world 100x150 origin=525,0");
	ck_assert_str_eq(name_at(25, 75), "");
	ck_assert_str_eq(name_at(55, 75), "");
}
END_TEST

START_TEST(a_pressable_whose_press_cannot_be_kept_shows_only_shared_or_under_a_modal)
{
	scene->unkept_advice[UNKEPT_ALONE] = "give the panel forward";
	play(scene, "box set a pressable");
	ck_assert_str_eq(name_at(100, 75), "");
	ck_assert_uint_eq(pixel_at(100, 75), 0);
	play(scene, "box set veil size=2 at=1,1 modal");
	ck_assert_str_eq(name_at(100, 75), "a");
	play(scene, "box set veil hidden");
	ck_assert_str_eq(name_at(100, 75), "");
	play(scene, "box set a pressable=shared");
	ck_assert_str_eq(name_at(100, 75), "a");
}
END_TEST

START_TEST(it_looks_pressed_until_the_last_contact_lifts)
{
	play(scene, "box set a pressable");

	uint32_t at_rest = pixel_at(100, 75);
	struct press_area area = *view_pressable_at(view, 100, 75);
	view_set_pressed(view, &area, true);
	view_set_pressed(view, &area, true);
	view_set_pressed(view, &area, false);
	ck_assert_uint_ne(pixel_at(100, 75), at_rest);
	view_set_pressed(view, &area, false);
	ck_assert_uint_eq(pixel_at(100, 75), at_rest);
}
END_TEST

static uint64_t seed = 24;

static int pick(size_t count)
{
	return (int)unit_random_between(&seed, 0, (double)count);
}

/* With no server to refuse them, these make circles and orphans too. */
static void change_something(void)
{
	static const char *const requests[] = {
		"box set b#",
		"box set b# layout=row",
		"text set t# text=\"Two words\"",
		"gauge set g# size=30x9 label=G",
		"picture set p# image=dot size=9",
		"timer start c# 1 label=C",
		"timer start c# 1h show-last=1",
	};
	static const char *const options[] = {
		"in=b0",    "in=b1",     "in=b2",     "in=\"\"",     "hidden",   "hidden=no",
		"fade=0.3", "fade=0",    "glide=0.2", "at=top-left", "at=190,9", "size=60",
		"order=1",  "pressable", "modal",     "blink=0.1",
	};
	char request[64];

	snprintf(request, sizeof(request), "%s", requests[pick(ARRAY_LENGTH(requests))]);
	*strchr(request, '#') = (char)('0' + pick(3));
	if (pick(6) == 0)
		play(scene, "clear %c%d", "btgpc"[pick(5)], pick(3));
	else
		play(scene, "%s %s %s", request, options[pick(ARRAY_LENGTH(options))],
		     options[pick(ARRAY_LENGTH(options))]);
}

START_TEST(after_random_changes_nothing_is_left_on_the_screen_or_taking_input)
{
	size_t count = 0;

	images_set(scene, "dot", (struct dimensions){1, 1}, (const uint8_t *)"rgba", NULL);
	for (int i = 0; i < 1500; i++) {
		change_something();
		scene_advance(scene, scene->now_ns + pick(100) * NS_PER_MS);
		if (pick(4) == 0)
			renderer_lay_out(renderer, scene,
					 &(struct layout_query){(enum placed_kind)pick(4), "*"});
		else
			renderer_draw(renderer, scene);
	}
	play(scene, "clear *");
	renderer_draw(renderer, scene);
	scene_advance(scene, scene->now_ns + NS_PER_SECOND);
	ck_assert(!pixman_region32_not_empty(renderer_draw(renderer, scene)->covered));
	ck_assert_int_eq(renderer_next_change_ns(renderer), NEVER);
	view_pressables(view, &count);
	ck_assert_uint_eq(count, 0);
}
END_TEST

void unit_register(TCase *tests)
{
	tcase_add_checked_fixture(tests, set_up, tear_down);
	tcase_add_test(tests, the_topmost_pressable_wins_and_contents_count_as_their_panel);
	tcase_add_test(tests, what_is_fading_out_takes_no_input);
	tcase_add_test(tests, what_a_camera_hides_behind_the_bars_takes_no_press);
	tcase_add_test(tests,
		       a_pressable_whose_press_cannot_be_kept_shows_only_shared_or_under_a_modal);
	tcase_add_test(tests, it_looks_pressed_until_the_last_contact_lifts);
	tcase_add_test(tests, after_random_changes_nothing_is_left_on_the_screen_or_taking_input);
}

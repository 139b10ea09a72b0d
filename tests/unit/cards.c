/* Choosing a screen and a plane, and placing it, on cards that the test guest cannot have. */
#include <stdio.h>
#include <string.h>

#include "daemon/output/drm/overlay.h"
#include "tests/unit/fake-card.h"
#include "tests/unit/unit.h"

#define OUR_FRAMEBUFFER 77

static const struct sysfs_card entry = {.path = "/dev/null"};
static struct output_settings settings;
static struct devices devices;
static struct overlay overlay;

static void plug_in(const struct fake_card *card)
{
	fake_card = *card;
	fake_card.heads[0] = (struct fake_head){true, 640, .framebuffer_id = 5};
	output_settings_init(&settings);
	devices_close(&devices);
	overlay = (struct overlay){0};
	ck_assert_int_eq(card_open(&entry, &devices.card), 0);
}

static enum plane_state observe(void)
{
	struct layout layout = layout_make(&settings, 640, 320);
	struct display_state seen = {0};

	devices_survey(&devices, &settings, OUR_FRAMEBUFFER, true);
	overlay_observe(&overlay, &devices, &layout, (pixman_box32_t){40, 0, 640, 320}, &seen);
	return seen.plane;
}

static int place(void)
{
	static struct lease lease;

	ck_assert_int_eq(observe(), PLANE_OFF);
	overlay.lease = &lease;
	overlay.dumb = (struct dumb){
		.handle = 1,
		.framebuffer_id = OUR_FRAMEBUFFER,
		.crtc_id = devices.head.crtc_id,
		.area = {0, 0, 640, 320},
	};
	return overlay_commit(&overlay, &devices, ACTION_PLACE);
}

static const struct {
	const struct fake_card *card;
	uint32_t plane;
	uint64_t x;
} choices[] = {
	{&fake_vc4, 4, 40}, {&fake_i915, 2, 40}, {&fake_amdgpu, 2, 0}, {&fake_rockchip, 1, 40}};

START_TEST(the_topmost_plane_for_linear_argb_gets_one_test_and_one_blocking_commit)
{
	plug_in(choices[_i].card);
	ck_assert_int_eq(place(), 0);
	ck_assert_uint_eq(fake_card.committed_plane, FAKE_PLANE + choices[_i].plane);
	ck_assert_uint_eq(fake_card.tests, 1);
	ck_assert_uint_eq(fake_card.commits, 1);
	ck_assert_uint_eq(fake_card.commit_flags, 0);
	ck_assert_uint_eq(fake_card.values[FAKE_CRTC_X], choices[_i].x);
	ck_assert_uint_eq(fake_card.values[FAKE_SRC_W], (640 - choices[_i].x) << 16);
	ck_assert_uint_eq(fake_card.probes, 0);
	ck_assert_int_eq(observe(), PLANE_ON);
}
END_TEST

START_TEST(what_an_earlier_program_left_on_the_plane_is_reset)
{
	plug_in(&fake_vc4);
	ck_assert_int_eq(place(), 0);
	ck_assert(fake_card.was_set[FAKE_BLEND]);
	ck_assert_uint_eq(fake_card.values[FAKE_BLEND], FAKE_PREMULTIPLIED);
	ck_assert_uint_eq(fake_card.values[FAKE_ALPHA], UINT16_MAX);
	ck_assert_uint_eq(fake_card.values[FAKE_ROTATION], DRM_MODE_ROTATE_0);
	ck_assert_uint_eq(fake_card.values[FAKE_ZPOS], 17);
}
END_TEST

START_TEST(planes_for_video_or_below_the_primary_are_no_use)
{
	plug_in(_i ? &fake_meson : &fake_underlay_only);
	ck_assert_int_eq(observe(), PLANE_ABSENT);
}
END_TEST

START_TEST(a_plane_that_the_program_uses_is_left_to_it)
{
	plug_in(&fake_i915);
	fake_card.planes[2].framebuffer_id = 9;
	ck_assert_int_eq(place(), 0);
	ck_assert_uint_eq(fake_card.committed_plane, FAKE_PLANE + 1);
	fake_card.planes[1].framebuffer_id = 8;
	ck_assert_int_eq(observe(), PLANE_BUSY);
}
END_TEST

START_TEST(a_refused_plane_is_never_committed_and_the_next_is_tried)
{
	plug_in(&fake_i915);
	fake_card.planes[2].refused = true;
	ck_assert_int_eq(place(), -EINVAL);
	ck_assert_uint_eq(fake_card.commits, 0);
	ck_assert_int_eq(place(), 0);
	ck_assert_uint_eq(fake_card.committed_plane, FAKE_PLANE + 1);
}
END_TEST

START_TEST(a_refused_zpos_is_done_without_only_if_the_plane_is_on_top_anyway)
{
	plug_in(&fake_vc4);
	fake_card.refuses_zpos_change = true;
	ck_assert_int_eq(place(), 0);
	ck_assert(!fake_card.was_set[FAKE_ZPOS]);

	plug_in(&fake_rockchip);
	fake_card.refuses_zpos_change = true;
	ck_assert_int_eq(place(), -EINVAL);
	ck_assert_uint_eq(fake_card.commits, 0);
}
END_TEST

START_TEST(a_driver_without_atomic_gets_setplane)
{
	plug_in(&fake_nouveau);
	ck_assert_int_eq(place(), 0);
	ck_assert_uint_eq(fake_card.legacy_commits, 1);
	ck_assert_uint_eq(fake_card.tests + fake_card.commits, 0);
	ck_assert_uint_eq(fake_card.values[FAKE_FB_ID], OUR_FRAMEBUFFER);
	ck_assert_uint_eq(fake_card.values[FAKE_SRC_W], 600 << 16);
	ck_assert_uint_eq(fake_card.values[FAKE_ZPOS], 254);
}
END_TEST

START_TEST(a_card_whose_master_cannot_be_dropped_is_closed)
{
	struct card *card = NULL;

	fake_card = fake_vc4;
	fake_card.keeps_master = true;
	ck_assert_int_lt(card_open(&entry, &card), 0);
	ck_assert_ptr_null(card);
}
END_TEST

START_TEST(a_named_connector_gets_a_plane_of_its_own_crtc)
{
	plug_in(&fake_i915);
	fake_card.heads[1] = (struct fake_head){true, 800, .framebuffer_id = 6};
	ck_assert_int_eq(output_settings_set(&settings, "connector", "hdmi-a-2", NULL), 0);
	ck_assert_int_eq(place(), 0);
	ck_assert_uint_eq(fake_card.committed_plane, FAKE_PLANE + 6);
	ck_assert_uint_eq(fake_card.values[FAKE_CRTC_ID], FAKE_CRTC + 1);
}
END_TEST

START_TEST(the_overlay_leaves_its_screen_for_a_marquee_only_when_unplugged)
{
	plug_in(&fake_vc4);
	fake_card.heads[1] = fake_card.heads[0];
	fake_card.heads[0] = (struct fake_head){0};
	observe();
	fake_card.heads[0] = (struct fake_head){true, 800, .framebuffer_id = 6};
	observe();
	ck_assert_str_eq(devices.head.name, "HDMI-A-2");
	fake_card.heads[1] = (struct fake_head){.connected = true};
	observe();
	ck_assert_str_eq(devices.head.name, "HDMI-A-2");
	fake_card.heads[1].connected = false;
	observe();
	ck_assert_str_eq(devices.head.name, "HDMI-A-1");
}
END_TEST

START_TEST(a_card_is_chosen_by_its_screens_and_by_name)
{
	const struct sysfs_card render = {.path = "/dev/dri/card0", .driver = "v3d"};
	struct sysfs_card display = {1, "/dev/dri/card1", "vc4", "", {{.name = "HDMI-A-1"}}, 1};

	output_settings_init(&settings);
	int unplugged = devices_score_card(&display, &settings);
	ck_assert_int_gt(unplugged, devices_score_card(&render, &settings));
	display.connectors[0].connected = true;
	ck_assert_int_gt(devices_score_card(&display, &settings), unplugged);
	for (int i = 0; i < 4; i++) {
		const char *name = (const char *[]){"card1", "VC4", "card0", "i915"}[i];

		ck_assert_int_eq(output_settings_set(&settings, "card", name, NULL), 0);
		ck_assert_int_eq(devices_score_card(&display, &settings) > 0, i < 2);
	}
}
END_TEST

START_TEST(a_driver_is_named_as_sysfs_or_as_drm_names_it)
{
	static const char *const names[][2] = {{"vc4", "vc4-drm"},
					       {"Rockchip", "rockchip-drm"},
					       {"simpledrm", "simple-framebuffer"},
					       {"vkms", "vkms"}};
	struct sysfs_card card = {1, "/dev/dri/card1", "", "", {{.name = "HDMI-A-1"}}, 1};

	output_settings_init(&settings);
	snprintf(card.driver, sizeof card.driver, "%s", names[_i][1]);
	for (int i = 0; i < 8; i++) {
		ck_assert_int_eq(output_settings_set(&settings, "card", names[i / 2][i % 2], NULL),
				 0);
		ck_assert_int_eq(devices_score_card(&card, &settings) > 0, i / 2 == _i);
	}
}
END_TEST

void unit_register(TCase *tests)
{
	int count = sizeof choices / sizeof *choices;

	tcase_add_loop_test(tests,
			    the_topmost_plane_for_linear_argb_gets_one_test_and_one_blocking_commit,
			    0, count);
	tcase_add_test(tests, what_an_earlier_program_left_on_the_plane_is_reset);
	tcase_add_loop_test(tests, planes_for_video_or_below_the_primary_are_no_use, 0, 2);
	tcase_add_test(tests, a_plane_that_the_program_uses_is_left_to_it);
	tcase_add_test(tests, a_refused_plane_is_never_committed_and_the_next_is_tried);
	tcase_add_test(tests, a_refused_zpos_is_done_without_only_if_the_plane_is_on_top_anyway);
	tcase_add_test(tests, a_driver_without_atomic_gets_setplane);
	tcase_add_test(tests, a_card_whose_master_cannot_be_dropped_is_closed);
	tcase_add_test(tests, a_named_connector_gets_a_plane_of_its_own_crtc);
	tcase_add_test(tests, the_overlay_leaves_its_screen_for_a_marquee_only_when_unplugged);
	tcase_add_loop_test(tests, a_driver_is_named_as_sysfs_or_as_drm_names_it, 0, 4);
	tcase_add_test(tests, a_card_is_chosen_by_its_screens_and_by_name);
}

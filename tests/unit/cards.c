/* Cards that the test guest cannot have, modelled on their drivers' plane tables. */
#include <stdio.h>
#include <string.h>

#include "daemon/output/drm/overlay.h"
#include "tests/unit/fake-card.h"
#include "tests/unit/unit.h"

#define PRIMARY DRM_PLANE_TYPE_PRIMARY
#define OVERLAY DRM_PLANE_TYPE_OVERLAY
#define CURSOR DRM_PLANE_TYPE_CURSOR
#define OUR_FRAMEBUFFER 77
#define PLANE(kind, mask, ...)                                                                     \
	{                                                                                          \
		.type = (kind), .crtcs = (mask), __VA_ARGS__                                       \
	}
#define FIXED(level) .zpos_kind = ZPOS_FIXED, .zpos = (level)
#define MUTABLE(level) .zpos_kind = ZPOS_MUTABLE, .zpos = (level)

static const struct fake_card vc4 = {
	"vc4",
	.zpos_max = 17,
	.planes = {PLANE(PRIMARY, 1, FIXED(0)), PLANE(PRIMARY, 2, FIXED(0)),
		   PLANE(OVERLAY, 3, MUTABLE(1)), PLANE(OVERLAY, 3, MUTABLE(2)),
		   PLANE(OVERLAY, 3, MUTABLE(3)), PLANE(CURSOR, 1, MUTABLE(17))},
};

static const struct fake_card i915 = {
	"i915",
	.planes = {PLANE(PRIMARY, 1, FIXED(0)), PLANE(OVERLAY, 1, FIXED(1)),
		   PLANE(OVERLAY, 1, FIXED(2)), PLANE(CURSOR, 1, FIXED(3)),
		   PLANE(PRIMARY, 2, FIXED(0)), PLANE(OVERLAY, 2, FIXED(1)),
		   PLANE(OVERLAY, 2, FIXED(2))},
};

static const struct fake_card amdgpu = {
	"amdgpu",
	.planes = {PLANE(PRIMARY, 2, FIXED(0)), PLANE(PRIMARY, 1, FIXED(0)),
		   PLANE(OVERLAY, 255, FIXED(1)), PLANE(CURSOR, 1, FIXED(255))},
};

/* Its cluster windows take only compressed buffers. */
static const struct fake_card rockchip = {
	"rockchip",
	.zpos_max = 5,
	.planes = {PLANE(PRIMARY, 1, MUTABLE(2)), PLANE(OVERLAY, 1, MUTABLE(0)),
		   PLANE(OVERLAY, 1, MUTABLE(3), .only_tiled = true)},
};

static const struct fake_card meson = {
	"meson",
	.planes = {PLANE(PRIMARY, 1, FIXED(1)), PLANE(OVERLAY, 1, FIXED(0), .no_argb = true)},
};

static const struct fake_card underlay_only = {
	"underlay",
	.planes = {PLANE(PRIMARY, 1, FIXED(1)), PLANE(OVERLAY, 1, FIXED(0))},
};

static const struct fake_card nouveau = {
	"nouveau",
	.legacy = true,
	.zpos_max = 254,
	.planes = {PLANE(PRIMARY, 1, MUTABLE(0)), PLANE(OVERLAY, 1, MUTABLE(1))},
};

static const struct sysfs_card entry = {.path = "/dev/null"};
static struct output_settings settings;
static struct devices devices;
static struct overlay overlay;

static void plug_in(const struct fake_card *card)
{
	fake_card = *card;
	fake_card.heads[0] = (struct fake_head){true, 640, 5};
	output_settings_init(&settings);
	devices_close(&devices);
	overlay = (struct overlay){0};
	ck_assert_int_eq(card_open(&entry, &devices.card), 0);
}

static enum plane_state observe(void)
{
	struct layout layout = layout_make(&settings, 640, 320);
	struct display_state seen = {0};

	devices_survey(&devices, &settings, true);
	overlay_observe(&overlay, &devices, &layout, &seen);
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
		.area = {40, 0, 640, 320},
	};
	return overlay_commit(&overlay, &devices, ACTION_PLACE);
}

static const struct {
	const struct fake_card *card;
	uint32_t plane;
	bool flushes;
} choices[] = {{&vc4, 4, false}, {&i915, 2, true}, {&amdgpu, 2, false}, {&rockchip, 1, false}};

START_TEST(the_topmost_plane_for_linear_argb_gets_one_test_and_one_blocking_commit)
{
	plug_in(choices[_i].card);
	ck_assert_int_eq(place(), 0);
	ck_assert_uint_eq(fake_card.committed_plane, FAKE_PLANE + choices[_i].plane);
	ck_assert_uint_eq(fake_card.tests, 1);
	ck_assert_uint_eq(fake_card.commits, 1);
	ck_assert_uint_eq(fake_card.commit_flags, 0);
	ck_assert_uint_eq(fake_card.values[FAKE_CRTC_X], 40);
	ck_assert_uint_eq(fake_card.values[FAKE_SRC_W], 600 << 16);
	ck_assert_uint_eq(fake_card.probes, 0);
	ck_assert_int_eq(observe(), PLANE_ON);
}
END_TEST

START_TEST(only_i915_is_told_of_changed_pixels)
{
	plug_in(choices[_i].card);
	ck_assert_int_eq(card_wants_flush(devices.card), choices[_i].flushes);
}
END_TEST

START_TEST(what_an_earlier_program_left_on_the_plane_is_reset)
{
	plug_in(&vc4);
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
	plug_in(_i ? &meson : &underlay_only);
	ck_assert_int_eq(observe(), PLANE_ABSENT);
}
END_TEST

START_TEST(a_plane_that_the_program_uses_is_left_to_it)
{
	plug_in(&i915);
	fake_card.planes[2].framebuffer_id = 9;
	ck_assert_int_eq(place(), 0);
	ck_assert_uint_eq(fake_card.committed_plane, FAKE_PLANE + 1);
	fake_card.planes[1].framebuffer_id = 8;
	ck_assert_int_eq(observe(), PLANE_BUSY);
}
END_TEST

START_TEST(a_refused_plane_is_never_committed_and_the_next_is_tried)
{
	plug_in(&i915);
	fake_card.planes[2].refused = true;
	ck_assert_int_eq(place(), -EINVAL);
	ck_assert_uint_eq(fake_card.commits, 0);
	ck_assert_int_eq(place(), 0);
	ck_assert_uint_eq(fake_card.committed_plane, FAKE_PLANE + 1);
}
END_TEST

START_TEST(a_refused_zpos_is_done_without_only_if_the_plane_is_on_top_anyway)
{
	plug_in(&vc4);
	fake_card.refuses_zpos_change = true;
	ck_assert_int_eq(place(), 0);
	ck_assert(!fake_card.was_set[FAKE_ZPOS]);

	plug_in(&rockchip);
	fake_card.refuses_zpos_change = true;
	ck_assert_int_eq(place(), -EINVAL);
	ck_assert_uint_eq(fake_card.commits, 0);
}
END_TEST

START_TEST(a_driver_without_atomic_gets_setplane)
{
	plug_in(&nouveau);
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

	fake_card = vc4;
	fake_card.keeps_master = true;
	ck_assert_int_lt(card_open(&entry, &card), 0);
	ck_assert_ptr_null(card);
}
END_TEST

START_TEST(a_named_connector_gets_a_plane_of_its_own_crtc)
{
	plug_in(&i915);
	fake_card.heads[1] = (struct fake_head){true, 800, 6};
	ck_assert_int_eq(output_settings_set(&settings, "connector", "hdmi-a-2", NULL), 0);
	ck_assert_int_eq(place(), 0);
	ck_assert_uint_eq(fake_card.committed_plane, FAKE_PLANE + 6);
	ck_assert_uint_eq(fake_card.values[FAKE_CRTC_ID], FAKE_CRTC + 1);
}
END_TEST

START_TEST(the_overlay_leaves_its_screen_for_a_marquee_only_when_unplugged)
{
	plug_in(&vc4);
	fake_card.heads[1] = fake_card.heads[0];
	fake_card.heads[0] = (struct fake_head){0};
	observe();
	fake_card.heads[0] = (struct fake_head){true, 800, 6};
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

void unit_register(TCase *tests)
{
	int count = sizeof choices / sizeof *choices;

	tcase_add_loop_test(tests,
			    the_topmost_plane_for_linear_argb_gets_one_test_and_one_blocking_commit,
			    0, count);
	tcase_add_loop_test(tests, only_i915_is_told_of_changed_pixels, 0, count);
	tcase_add_test(tests, what_an_earlier_program_left_on_the_plane_is_reset);
	tcase_add_loop_test(tests, planes_for_video_or_below_the_primary_are_no_use, 0, 2);
	tcase_add_test(tests, a_plane_that_the_program_uses_is_left_to_it);
	tcase_add_test(tests, a_refused_plane_is_never_committed_and_the_next_is_tried);
	tcase_add_test(tests, a_refused_zpos_is_done_without_only_if_the_plane_is_on_top_anyway);
	tcase_add_test(tests, a_driver_without_atomic_gets_setplane);
	tcase_add_test(tests, a_card_whose_master_cannot_be_dropped_is_closed);
	tcase_add_test(tests, a_named_connector_gets_a_plane_of_its_own_crtc);
	tcase_add_test(tests, the_overlay_leaves_its_screen_for_a_marquee_only_when_unplugged);
	tcase_add_test(tests, a_card_is_chosen_by_its_screens_and_by_name);
}

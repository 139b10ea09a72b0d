/* The goo's chain, and what requests and devices do to a pointer. */
#include <math.h>
#include <string.h>

#include "daemon/render/renderer.h"
#include "daemon/scene/pointer/pointer.h"
#include "tests/unit/play.h"
#include "tests/unit/unit.h"

static struct scene *scene;

static void set_up(void)
{
	scene = play_scene(640, 480);
}

static void tear_down(void)
{
	scene_destroy(scene);
}

static const struct pointer *the_pointer(void)
{
	return pointers_find(scene, "main");
}

static int discs_of(const struct goo *goo, struct goo_point *discs)
{
	return goo_picture(goo, &the_pointer()->look.shape, discs);
}

/* The rule as the manual words it, on a whole chain. */
static void model_pull(struct goo_point *chain, const struct goo_shape *shape)
{
	for (int i = 0; i + 1 < shape->trail; i++) {
		double reach = shape->radius * (1 - shape->scale * i / shape->trail) / shape->flow;
		double angle = atan2(chain[i + 1].y - chain[i].y, chain[i + 1].x - chain[i].x);

		if (hypot(chain[i + 1].x - chain[i].x, chain[i + 1].y - chain[i].y) > reach)
			chain[i + 1] = (struct goo_point){chain[i].x + reach * cos(angle),
							  chain[i].y + reach * sin(angle)};
	}
}

static void expect_picture(const struct goo_point *chain, const struct goo_shape *shape,
			   struct goo_point head)
{
	struct goo_point wanted[GOO_TRAIL_MAX];
	struct goo_point discs[GOO_TRAIL_MAX];
	int count = discs_of(&the_pointer()->goo, discs);
	double error = 0;

	memcpy(wanted, chain, sizeof(wanted));
	wanted[0] = head;
	model_pull(wanted, shape);
	for (int i = 0; i < shape->trail; i++) {
		struct goo_point disc = discs[i < count ? i : count - 1];
		error = fmax(error, hypot(disc.x - wanted[i].x, disc.y - wanted[i].y));
	}
	ck_assert_double_lt(error, 1e-6);
}

static const struct {
	const char *options;
	struct goo_shape shape;
} looks[] = {
	{"", {30, 18, 2, 0.75}},
	{"trail=1", {1, 18, 2, 0.75}},
	{"trail=256 radius=40 flow=0.5 scale=1", {256, 40, 0.5, 1}},
	{"trail=7 radius=5 flow=9 scale=0", {7, 5, 9, 0}},
};

START_TEST(the_chain_follows_the_rule_at_ticks_and_between_them)
{
	const struct goo_shape *shape = &looks[_i].shape;
	struct goo_point head = {100, 100};
	struct goo_point chain[GOO_TRAIL_MAX];
	uint64_t seed = 1;

	play(scene, "pointer move main 100,100 %s", looks[_i].options);
	for (int i = 0; i < GOO_TRAIL_MAX; i++)
		chain[i] = head;
	for (int tick = 0; tick < 300; tick++) {
		if (tick % 100 < 55) {
			head.x += (double)unit_random_below(&seed, 61) - 30;
			head.y += (double)unit_random_below(&seed, 61) - 30;
			play(scene, "pointer move main %f,%f", head.x, head.y);
			expect_picture(chain, shape, head);
		}
		play_tick(scene);
		memmove(chain + 1, chain, sizeof(chain) - sizeof(head));
		chain[0] = head;
		model_pull(chain, shape);
		expect_picture(chain, shape, head);
	}
}
END_TEST

/* A 1,000 Hz mouse goes round for a second, while a display draws at its own rate. */
static int chain_after_path(int64_t hertz, struct goo_point *discs)
{
	struct renderer *renderer = renderer_create();
	int64_t frame = 0;

	tear_down();
	set_up();
	for (int ms = 1; ms <= 1000; ms++) {
		for (; frame * NS_PER_SECOND / hertz < ms * NS_PER_MS; frame++) {
			scene_advance(scene, frame * NS_PER_SECOND / hertz);
			renderer_draw(renderer, scene);
		}
		scene_advance(scene, ms * NS_PER_MS);
		pointers_place(scene, "main", 320 + 200 * cos(ms * 0.007),
			       240 + 99 * sin(ms * 0.01));
	}
	renderer_destroy(renderer);
	return discs_of(&the_pointer()->goo, discs);
}

START_TEST(the_chain_is_the_same_at_50_60_and_144_hz)
{
	struct goo_point at_60[GOO_TRAIL_MAX];
	struct goo_point other[GOO_TRAIL_MAX];

	ck_assert_int_eq(chain_after_path(60, at_60), 30);
	ck_assert_int_eq(chain_after_path(_i ? 50 : 144, other), 30);
	ck_assert_mem_eq(at_60, other, 30 * sizeof(*other));
}
END_TEST

START_TEST(a_goo_at_rest_causes_no_drawing)
{
	struct renderer *renderer = renderer_create();
	int ticks = 0;

	pointers_place(scene, "main", 100, 100);
	pointers_place(scene, "main", 500, 300);
	for (renderer_draw(renderer, scene); renderer_next_change_ns(renderer) != NEVER;
	     renderer_draw(renderer, scene)) {
		play_tick(scene);
		ck_assert_int_le(++ticks, 30);
	}
	ck_assert_int_eq(ticks, 30);
	ck_assert_int_eq(scene_next_wake_ns(scene), NEVER);
	scene_advance(scene, 365 * 86400 * NS_PER_SECOND);
	pointers_place(scene, "main", 500, 300);
	ck_assert(!pixman_region32_not_empty(renderer_draw(renderer, scene)->damage));
	renderer_destroy(renderer);
}
END_TEST

START_TEST(nothing_shows_before_real_motion)
{
	play(scene, "pointer set main color=red");
	pointers_press(scene, "main", true);
	pointers_nudge(scene, "main", 0, 0);
	ck_assert(!the_pointer()->visible);
	pointers_nudge(scene, "main", 5, 0);
	ck_assert(the_pointer()->visible && goo_at_rest(&the_pointer()->goo));
	ck_assert_double_eq(the_pointer()->x, 325);
}
END_TEST

START_TEST(a_pointer_spun_into_the_edge_neither_sticks_nor_wraps)
{
	pointers_nudge(scene, "main", 1e12, -1e12);
	ck_assert(the_pointer()->x == 639 && the_pointer()->y == 0);
	pointers_nudge(scene, "main", -1, 1);
	ck_assert(the_pointer()->x == 638 && the_pointer()->y == 1);
}
END_TEST

START_TEST(each_finger_has_a_blob_and_drags_no_tail_from_another)
{
	pointers_touch(scene, "main", 7, 50, 50);
	play_tick(scene);
	pointers_touch(scene, "main", 3, 600, 400);
	ck_assert_int_eq(the_pointer()->finger_count, 2);
	ck_assert(goo_at_rest(&the_pointer()->fingers[0].goo));
	ck_assert(goo_at_rest(&the_pointer()->fingers[1].goo));
	ck_assert_double_eq(the_pointer()->x, 50);

	pointers_lift(scene, "main", 7);
	ck_assert(the_pointer()->visible && the_pointer()->x == 600);
	pointers_lift(scene, "main", 3);
	ck_assert(!the_pointer()->visible);
	pointers_place(scene, "main", 10, 10);
	ck_assert(goo_at_rest(&the_pointer()->goo));

	for (int id = 0; id < 2 * POINTER_FINGERS_MAX; id++)
		pointers_touch(scene, "main", id, id, id);
	ck_assert_int_eq(the_pointer()->finger_count, POINTER_FINGERS_MAX);
}
END_TEST

static int covered_width(struct renderer *renderer, int row)
{
	const struct frame *frame = renderer_draw(renderer, scene);
	const uint32_t *pixels = play_pixels(frame);
	int width = 0;

	for (int x = 0; x < frame->columns; x++)
		width += pixels[row * frame->columns + x] >= 0x80000000;
	return width;
}

START_TEST(a_press_squashes_the_goo_until_it_is_released)
{
	struct renderer *renderer = renderer_create();

	pointers_place(scene, "main", 100, 100);
	for (int down = 1; down >= 0; down--) {
		pointers_press(scene, "main", down);
		ck_assert_int_eq(covered_width(renderer, 100), down ? 42 : 50);
		ck_assert_int_le(renderer_next_change_ns(renderer), scene->now_ns);
		scene_advance(scene, scene->now_ns + 100 * NS_PER_MS);
		ck_assert_int_eq(covered_width(renderer, 100), down ? 50 : 42);
		ck_assert_int_eq(covered_width(renderer, 119) == 0, down);
		ck_assert_int_eq(renderer_next_change_ns(renderer), NEVER);
	}
	renderer_destroy(renderer);
}
END_TEST

static void configure(const char *word)
{
	struct options options = {0};

	ck_assert_int_eq(options_set_word(&options, &pointer_option_table, word, NULL), 0);
	pointers_configure(scene, "main", &options);
}

START_TEST(a_section_outlasts_its_pointer_and_yields_to_clients)
{
	configure("radius=30");
	configure("trail=5");
	play(scene, "pointer set main trail=9");
	ck_assert(the_pointer()->look.shape.radius == 30 && the_pointer()->look.shape.trail == 9);

	pointers_unconfigure(scene);
	configure("trail=6");
	ck_assert(the_pointer()->look.shape.radius == 18 && the_pointer()->look.shape.trail == 9);

	play(scene, "clear *");
	pointers_nudge(scene, "main", 1, 1);
	ck_assert_int_eq(the_pointer()->look.shape.trail, 6);
}
END_TEST

START_TEST(pointers_keep_their_places_when_the_screen_changes)
{
	play(scene, "space set game 320x240");
	play(scene, "pointer move in-game 80,60 space=game");
	play(scene, "pointer move fixed 80,60");
	pointers_place(scene, "main", 160, 120);
	scene_set_screen(scene, &(struct screen){1280, 960, 1280, 960, 0});
	ck_assert_double_eq(pointers_find(scene, "in-game")->x, 320);
	ck_assert_double_eq(pointers_find(scene, "fixed")->x, 80);
	ck_assert_double_eq(the_pointer()->x, 320);
	ck_assert(goo_at_rest(&the_pointer()->goo));
}
END_TEST

void unit_register(TCase *tests)
{
	tcase_add_checked_fixture(tests, set_up, tear_down);
	tcase_add_loop_test(tests, the_chain_follows_the_rule_at_ticks_and_between_them, 0,
			    ARRAY_LENGTH(looks));
	tcase_add_loop_test(tests, the_chain_is_the_same_at_50_60_and_144_hz, 0, 2);
	tcase_add_test(tests, a_goo_at_rest_causes_no_drawing);
	tcase_add_test(tests, nothing_shows_before_real_motion);
	tcase_add_test(tests, a_pointer_spun_into_the_edge_neither_sticks_nor_wraps);
	tcase_add_test(tests, each_finger_has_a_blob_and_drags_no_tail_from_another);
	tcase_add_test(tests, a_press_squashes_the_goo_until_it_is_released);
	tcase_add_test(tests, a_section_outlasts_its_pointer_and_yields_to_clients);
	tcase_add_test(tests, pointers_keep_their_places_when_the_screen_changes);
}

/* What a display gets from the damage alone, as pictures play and large words change. */
#include <stdlib.h>
#include <string.h>

#include "daemon/memory.h"
#include "daemon/render/raster/kernels.h"
#include "daemon/render/renderer.h"
#include "daemon/scene/image.h"
#include "tests/unit/play.h"
#include "tests/unit/unit.h"

enum {
	WIDTH = 330,
	HEIGHT = 200,
	FRAMES = 7,
	SPOT = 9, /* the side of what changes in each frame */
};

static struct scene *scene;
static struct renderer *renderer;
static struct renderer *fresh;
static uint32_t *mirror;

static void set_up(void)
{
	scene = play_scene(640, 400);
	renderer = renderer_create_with(kernels_available(0));
	fresh = renderer_create_with(kernels_available(0));
	mirror = memory_new(sizeof(uint32_t[640 * 400]));
}

static void tear_down(void)
{
	free(mirror);
	renderer_destroy(fresh);
	renderer_destroy(renderer);
	scene_destroy(scene);
}

/* Noise, in which a spot changes with each frame. Some spots end at the edge of a block. */
static void set_animation(const char *name, uint64_t seed)
{
	static uint8_t rgba[HEIGHT][WIDTH * 4];
	struct image_part part = {
		{WIDTH, HEIGHT}, .frames = FRAMES, .delay_ns = 100 * NS_PER_MS, .sender = 1};
	struct image *image;

	for (size_t i = 0; i < sizeof(rgba); i++)
		((uint8_t *)rgba)[i] = (uint8_t)unit_random_below(&seed, 256);
	for (part.frame = 1; part.frame <= FRAMES; part.frame++) {
		int left = 32 * part.frame - (part.frame % 2 ? SPOT : 0);
		int top = 32 * (part.frame % 5 + 1) - (part.frame % 3 ? SPOT : 0);

		for (int y = top; y < top + SPOT; y++)
			memset(&rgba[y][4 * left], 255, 4 * SPOT);
		part.rgba = memcpy(image_create_rgba(sizeof(rgba)), rgba, sizeof(rgba));
		ck_assert_int_eq(images_set_frame(scene, name, &part, &image, &(struct problem){0}),
				 0);
		image_release_rgba(part.rgba);
	}
}

/* Checks the display against a frame that is drawn afresh, and returns the pixels damaged. */
static int present(void)
{
	const struct frame *frame = renderer_draw(renderer, scene);
	int count = 0;
	const pixman_box32_t *boxes = pixman_region32_rectangles(frame->damage, &count);
	int area = 0;

	for (int i = 0; i < count; i++)
		area += (boxes[i].x2 - boxes[i].x1) * (boxes[i].y2 - boxes[i].y1);
	play_show(frame, frame->damage, mirror);

	/* A change of screen, and back, makes the other renderer start again. */
	scene->screen.rows--;
	renderer_draw(fresh, scene);
	scene->screen.rows++;
	ck_assert(memcmp(mirror, play_pixels(renderer_draw(fresh, scene)),
			 (size_t)(frame->columns * frame->rows) * sizeof(*mirror)) == 0);
	return area;
}

static void advance_ms(int ms)
{
	scene_advance(scene, scene->now_ns + ms * NS_PER_MS);
}

static const char *const ways[] = {
	"at=301,203",
	"size=full",
	"size=full smooth=no",
	"size=200",
	"size=70",
	"size=300x390 fit=cover",
	"size=3000 at=900,500",
	"size=full fit=stretch opacity=0.5",
};

START_TEST(the_damage_holds_all_that_changes_even_when_frames_are_skipped)
{
	if (_i % 2)
		scene_set_screen(scene, &(struct screen){640, 400, 500, 380, 0});
	set_animation("a", 1);
	play(scene, "picture set p image=a %s", ways[_i / 2]);
	for (int step = 0; step < FRAMES + 1; step++) {
		present();
		advance_ms(step == 3 ? 300 : 100);
	}
}
END_TEST

START_TEST(a_frame_damages_little_more_than_what_changes)
{
	set_animation("a", 1);
	play(scene, "picture set p image=a at=301,203");
	ck_assert_int_ge(present(), WIDTH * HEIGHT);
	for (int frame = 1; frame < FRAMES; frame++) {
		advance_ms(100);

		int area = present();
		ck_assert(area >= SPOT * SPOT && area <= 48 * 40);
	}
}
END_TEST

START_TEST(the_next_draw_is_at_the_next_frame_and_never_while_nobody_could_see_it)
{
	static const char *const unseen[] = {"hidden", "opacity=0", "at=-900,0", "loop=no"};

	set_animation("a", 1);
	play(scene, "picture set p image=a");
	advance_ms(30);
	present();
	ck_assert(renderer_next_change_ns(renderer) == scene->now_ns + 70 * NS_PER_MS);
	play(scene, "picture set p %s", unseen[_i]);
	advance_ms(1000);
	present();
	ck_assert(renderer_next_change_ns(renderer) == NEVER && scene_next_wake_ns(scene) == NEVER);
}
END_TEST

START_TEST(the_damage_holds_all_that_changes_as_animated_slides_cross_fade)
{
	set_animation("s/1", 1);
	set_animation("s/2", 2);
	play(scene, "picture set p image=s/* each=500ms fade=200ms size=300");
	for (int step = 0; step < 20; step++) {
		present();
		advance_ms(70);
	}
}
END_TEST

START_TEST(the_damage_holds_all_that_changes_in_large_words)
{
	static const char *const changes[] = {
		"text=59:07",         "text=59:06",     "text=10:00", "color=red",      "text=1:0",
		"outline-color=blue", "text=\"A\\nj\"", "at=300,190", "text=\"A\\nf\"", "size=20",
		"size=100 text=AV",   "text=\" \"",
	};

	if (_i)
		scene_set_screen(scene, &(struct screen){640, 400, 500, 390, 0});
	for (size_t i = 0; i < ARRAY_LENGTH(changes); i++) {
		play(scene, "text set t size=120 %s", changes[i]);
		present();
	}
}
END_TEST

#ifdef HAVE_PANGO
START_TEST(a_large_clock_damages_only_the_digit_that_changes)
{
	play(scene, "text set t size=120 text=59:07");

	int whole = present();
	play(scene, "text set t text=59:06");

	int part = present();
	ck_assert(part > 0 && part < whole / 3);
}
END_TEST
#endif

void unit_register(TCase *tests)
{
	tcase_add_checked_fixture(tests, set_up, tear_down);
	tcase_add_loop_test(tests, the_damage_holds_all_that_changes_even_when_frames_are_skipped,
			    0, 2 * ARRAY_LENGTH(ways));
	tcase_add_loop_test(tests, the_damage_holds_all_that_changes_in_large_words, 0, 2);
#ifdef HAVE_PANGO
	tcase_add_test(tests, a_large_clock_damages_only_the_digit_that_changes);
#endif
	tcase_add_test(tests, a_frame_damages_little_more_than_what_changes);
	tcase_add_loop_test(tests,
			    the_next_draw_is_at_the_next_frame_and_never_while_nobody_could_see_it,
			    0, 4);
	tcase_add_test(tests, the_damage_holds_all_that_changes_as_animated_slides_cross_fade);
}

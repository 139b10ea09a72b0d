/* One frame after another: damage, when to draw, memory, and the sets of kernels. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <unistd.h>

#include "daemon/memory.h"
#include "daemon/render/raster/canvas.h"
#include "daemon/render/snapshot.h"
#include "daemon/scene/image.h"
#include "daemon/scene/timer/timers.h"
#include "tests/unit/play.h"
#include "tests/unit/unit.h"

static struct scene *scene;
static struct renderer *renderer;
static uint32_t *mirror; /* kept up to date from the damage alone, as a display is */
static uint64_t seed;

static void set_up(void)
{
	scene = play_scene(1920, 1080);
	renderer = renderer_create_with(kernels_available(0));
	mirror = NULL;
}

static void tear_down(void)
{
	free(mirror);
	renderer_destroy(renderer);
	scene_destroy(scene);
}

static void use_screen(struct screen screen)
{
	scene_set_screen(scene, &screen);
	mirror = memory_new((size_t)screen.columns * (size_t)screen.rows * sizeof(*mirror));
}

/* The renderer fills its regions in by itself, so they must be as pixman would have made them. */
static void expect_well_formed(const pixman_region32_t *region)
{
	int count = 0;
	const pixman_box32_t *boxes = pixman_region32_rectangles(region, &count);
	pixman_region32_t made;

	pixman_region32_init_rects(&made, boxes, count);
	ck_assert(pixman_region32_selfcheck((pixman_region32_t *)region));
	ck_assert(pixman_region32_equal(&made, (pixman_region32_t *)region));
	pixman_region32_fini(&made);
}

/* Draws, and returns whether any pixel changed. */
static bool present(void)
{
	const struct frame *frame = renderer_draw(renderer, scene);
	size_t bytes = (size_t)frame->columns * (size_t)frame->rows * sizeof(*mirror);
	bool changed = pixman_region32_not_empty(frame->damage) &&
		       memcmp(mirror, play_pixels(frame), bytes) != 0;

	expect_well_formed(frame->damage);
	play_show(frame, frame->damage, mirror);
	return changed;
}

static int pick(int count)
{
	return (int)unit_random_below(&seed, (uint64_t)count);
}

static double spot(double size)
{
	return unit_random_between(&seed, -20, size + 20);
}

static void start_random_timer(void)
{
	static const char *const shapes[] = {"rect", "rounded", "circle", "ring", "bar"};
	static const char *const extras[] = {
		"",
		"style=plain",
		"edge=yellow",
		"icon=icon",
		"charges=3",
		"charges=20",
		"warn=1s",
		"finish=flash",
		"finish=pulse",
		"follow=p0",
		"at=top-left",
		"at=center",
		"fill=grow",
		"direction=ccw",
		"start-angle=33",
		"digits=no",
		"z=2",
		"z=-1",
		"color=#20c04080",
		"background=#00000000",
		"label=Hi",
		"repeat",
		"keep",
		"show-last=2s",
		"style=classic",
		"opacity=0.6",
		"fade=300ms",
		"blink=200ms",
	};
	int width = 8 + pick(130);

	play(scene, "timer start t%d %dms at=%f,%f size=%dx%d shape=%s %s %s %s", pick(5),
	     200 + pick(pick(2) ? 3000 : 90000), spot(200), spot(150), width,
	     pick(2) ? width : 8 + pick(130), shapes[pick(5)], extras[pick(ARRAY_LENGTH(extras))],
	     extras[pick(ARRAY_LENGTH(extras))], extras[pick(ARRAY_LENGTH(extras))]);
}

static void set_random_icon(void)
{
	struct dimensions size = {1 + pick(48), 1 + pick(48)};
	uint8_t rgba[48 * 48 * 4];

	for (size_t i = 0; i < image_bytes(size); i++)
		rgba[i] = (uint8_t)pick(256);
	images_set(scene, "icon", size, rgba, NULL);
}

static void set_random_widget(void)
{
	static const char *const kinds[] = {
		"text set t0 text=Hi",
		"text set t0 text=\"Two lines\" background=#40008080",
		"text set t1 text=Hg color=#ff000080 outline-color=white",
		"picture set p0 image=icon fit=cover",
		"picture set p1 image=icon fit=stretch smooth",
		"box set b0 color=#00ff0080 radius=9",
		"box set b1 border=3",
		"gauge set g0 value=130",
		"gauge set g0 value=31",
		"gauge set g1 value=75 shape=circle",
	};
	static const char *const extras[] = {
		"", "opacity=0.4", "opacity=1", "fade=300ms", "z=3", "z=-2", "for=1s", "follow=p0",
	};

	if (images_of(scene)->table.count == 0)
		set_random_icon();
	play(scene, "%s at=%f,%f size=%dx%d %s", kinds[pick(ARRAY_LENGTH(kinds))], spot(200),
	     spot(150), 8 + pick(130), 8 + pick(40), extras[pick(ARRAY_LENGTH(extras))]);
	if (pick(4) == 0)
		play(scene, "picture set p2 image=icon at=%f,%f", spot(200), spot(150));
}

static void do_something(void)
{
	switch (pick(27)) {
	case 0 ... 1:
		start_random_timer();
		break;
	case 2 ... 3:
		play(scene, "pointer move p%d %f,%f radius=%d outline=%d color=#%06xc0", pick(2),
		     spot(200), spot(150), 1 + pick(30), pick(4), pick(2) * 0x804020);
		break;
	case 4 ... 5:
		play(scene,
		     "cone set c%d at=%d,%d facing=%d fov=%d range=%d show color=#ff%02x0060 %s",
		     pick(2), pick(30) * 8 - 16, pick(20) * 8 - 8, pick(24) * 15, pick(13) * 30,
		     pick(250), pick(2) * 200, pick(3) ? "glow" : "glow=no");
		break;
	case 6:
		play(scene, "wall set w%d %f,%f %d,%d %d,%d", pick(4), spot(200), spot(150),
		     pick(13) * 16, pick(19) * 8, pick(13) * 16, pick(19) * 8);
		break;
	case 7:
		play(scene, "cone set c* facing=%d", pick(360));
		break;
	case 8:
		play(scene, "clear %c%s", "tpcwbg"[pick(6)], pick(4) ? "0" : "*");
		break;
	case 9:
		set_random_icon();
		break;
	case 10 ... 12:
		set_random_widget();
		break;
	default:
		scene_advance(scene, scene->now_ns + pick(pick(4) ? 20 : 400) * NS_PER_MS);
		play_tick(scene);
	}
}

static int difference(uint32_t a, uint32_t b)
{
	int most = 0;

	for (int shift = 0; a != b && shift < 32; shift += 8) {
		int gap = abs((int)(a >> shift & 0xff) - (int)(b >> shift & 0xff));
		most = gap > most ? gap : most;
	}
	return most;
}

/* Rounding in a cone's edge depends on where the redrawn part begins, hence the tolerance. */
static void expect_mirrored(const struct frame *frame, int tolerance, int step)
{
	const uint32_t *pixels = play_pixels(frame);

	for (int y = 0; y < frame->rows; y++) {
		for (int x = 0; x < frame->columns; x++) {
			uint32_t wanted = pixels[y * frame->columns + x];
			uint32_t shown = mirror[y * frame->columns + x];

			if (difference(wanted, shown) > tolerance)
				ck_abort_msg("step %d: %08x at %d,%d should be %08x", step, shown,
					     x, y, wanted);
		}
	}
}

static void expect_covered(const struct frame *frame)
{
	const uint32_t *pixels = play_pixels(frame);

	expect_well_formed(frame->covered);
	for (int y = 0; y < frame->rows; y++)
		for (int x = 0; x < frame->columns; x++)
			if (pixels[y * frame->columns + x] &&
			    !pixman_region32_contains_point(frame->covered, x, y, NULL))
				ck_abort_msg("%d,%d is drawn, but not covered", x, y);
}

static const struct screen screens[] = {
	{200, 150, 200, 150, 0}, {200, 150, 1100, 40, 0.05}, {200, 150, 90, 201, 0}};

/* A change of screen, and back, makes the renderer start again. */
static const struct frame *draw_afresh(struct renderer *other)
{
	struct screen screen = scene->screen;

	scene->screen.rows--;
	renderer_draw(other, scene);
	scene->screen = screen;
	return renderer_draw(other, scene);
}

START_TEST(damage_follows_a_world_that_scrolls_between_changing_bars)
{
	struct renderer *other = renderer_create_with(kernels_available(0));

	seed = (uint64_t)_i + 1;
	use_screen(screens[_i]);
	play(scene, "space set w 200x150");
	play(scene, "cone set c at=20,70 facing=10 fov=80 range=170 show space=w");
	play(scene, "timer start t 1h paused at=60,40 size=70 space=w");
	play(scene, "box set b at=120,110 size=100x50 opacity=0.5 space=w");
	for (int step = 0; step < 40; step++) {
		int bar = step % 5 * 13;

		play(scene, "space set w %dx%d origin=%d,%d", step < 20 ? 200 - bar : 200,
		     step < 20 ? 150 : 150 - bar, step % 4 < 2 ? 50 : pick(90),
		     step % 4 < 2 ? 30 : pick(60));
		present();
		expect_mirrored(draw_afresh(other), 2, step);
	}
	renderer_destroy(other);
}
END_TEST

START_TEST(copying_the_damage_gives_what_drawing_afresh_does)
{
	struct renderer *other = renderer_create_with(kernels_available(0));

	seed = (uint64_t)_i + 1;
	use_screen(screens[_i]);
	for (int step = 0; step < (getenv("OOZE_EMULATED") ? 40 : 300); step++) {
		do_something();
		present();
		expect_mirrored(draw_afresh(other), 2, step);
		if (step % 20 == 0)
			expect_covered(renderer_draw(renderer, scene));
	}
	renderer_destroy(other);
	play(scene, "clear *");
	present();
	scene_advance(scene, scene->now_ns + NS_PER_SECOND); /* for what fades out */
	ck_assert(!pixman_region32_not_empty(renderer_draw(renderer, scene)->covered));
}
END_TEST

extern const struct kernels kernels_scalar;

START_TEST(every_set_of_kernels_draws_what_the_scalar_twin_does)
{
	struct renderer *vectors[2];
	size_t count = 0;

	seed = (uint64_t)_i + 100;
	use_screen(screens[_i]);
	renderer_destroy(renderer);
	renderer = renderer_create_with(&kernels_scalar);
	for (; kernels_available(count); count++)
		vectors[count] = renderer_create_with(kernels_available(count));
	ck_assert_uint_gt(count, 0);
	for (int step = 0; step < 120; step++) {
		do_something();
		present();
		for (size_t i = 0; i < count; i++)
			expect_mirrored(renderer_draw(vectors[i], scene), 0, step);
	}
	while (count > 0)
		renderer_destroy(vectors[--count]);
}
END_TEST

START_TEST(the_processors_own_vectors_are_in_use)
{
#if defined(__aarch64__)
	const char *wanted = "neon";
#elif defined(__arm__)
	const char *wanted = getauxval(AT_HWCAP) & HWCAP_ARM_NEON ? "neon" : "generic";
#elif defined(__x86_64__)
	const char *wanted = __builtin_cpu_supports("avx2") ? "avx2" : "sse2";
#else
	const char *wanted = kernels_128_bit.name;
#endif
	ck_assert_str_eq(kernels_available(0)->name, wanted);
}
END_TEST

static const char *const slow_timers[] = {
	"1h size=48",
	"1h size=48 digits=no shape=ring",
	"1h size=48x20 digits=no shape=bar",
};

START_TEST(a_one_hour_timer_is_drawn_only_when_a_pixel_changes)
{
	int draws = 0;

	use_screen((struct screen){48, 48, 48, 48, 0});
	play(scene, "timer start t %s", slow_timers[_i]);
	present();
	for (int64_t due_ns; (due_ns = renderer_next_change_ns(renderer)) != NEVER; draws++) {
		scene_advance(scene, due_ns - 1000);
		ck_assert_msg(!present(), "it changed before %.3f s", (double)due_ns / 1e9);
		scene_advance(scene, due_ns);
		ck_assert_msg(present(), "nothing changed at %.3f s", (double)due_ns / 1e9);
	}
	ck_assert_int_eq(scene->now_ns, 3600 * NS_PER_SECOND);
	ck_assert_int_le(draws, _i ? 1600 : 3600 + 1600);
}
END_TEST

static int area_of(const pixman_region32_t *region)
{
	int count = 0;
	const pixman_box32_t *boxes = pixman_region32_rectangles(region, &count);
	int area = 0;

	for (int i = 0; i < count; i++)
		area += (boxes[i].x2 - boxes[i].x1) * (boxes[i].y2 - boxes[i].y1);
	return area;
}

static int64_t frame_spacing_ms(const char *duration)
{
	play(scene, "timer start t %s size=324 shape=ring digits=no", duration);
	renderer_draw(renderer, scene);
	return (renderer_next_change_ns(renderer) - scene->now_ns) / NS_PER_MS;
}

START_TEST(only_a_fast_hand_is_drawn_at_every_frame)
{
	ck_assert_int_eq(frame_spacing_ms("30s"), 48);
	ck_assert_int_lt(frame_spacing_ms("5s"), 16);
}
END_TEST

START_TEST(a_rings_hand_leaves_its_hole_alone)
{
	play(scene, "timer start t 1m at=500,500 size=324 shape=ring digits=no");
	scene_advance(scene, 10 * NS_PER_SECOND);
	renderer_draw(renderer, scene);
	play_tick(scene);

	pixman_region32_t *damage = (pixman_region32_t *)renderer_draw(renderer, scene)->damage;
	ck_assert(pixman_region32_not_empty(damage));
	ck_assert_int_eq(
		pixman_region32_contains_rectangle(damage, &(pixman_box32_t){450, 450, 550, 550}),
		PIXMAN_REGION_OUT);
}
END_TEST

START_TEST(damage_is_a_small_part_of_what_is_shown)
{
	static const char *const changes[] = {"timer set t progress=0.301", "cone set c facing=1",
					      "pointer move p 1302,505"};

	play(scene, "timer start t 1h paused size=600 at=400,500 digits=no progress=0.3");
	play(scene, "cone set c at=900,500 facing=0 fov=100 range=600 show");
	play(scene, "pointer move p 1300,500");
	ck_assert_int_eq(area_of(renderer_draw(renderer, scene)->damage), 1920 * 1080);
	play(scene, "%s", changes[_i]);

	const struct frame *frame = renderer_draw(renderer, scene);
	ck_assert_int_gt(area_of(frame->damage), 0);
	ck_assert_int_lt(area_of(frame->damage), area_of(frame->covered) / 10);
}
END_TEST

static size_t resident_bytes(const struct frame *frame)
{
	const struct tile_pool *pool = &((const struct canvas *)frame->source)->pool;
	size_t page = (size_t)sysconf(_SC_PAGESIZE);
	unsigned char *pages = memory_new(pool->bytes / page + 1);
	size_t resident = 0;

	ck_assert_int_eq(mincore(pool->pixels, pool->bytes, pages), 0);
	for (size_t i = 0; i < pool->bytes / page; i++)
		resident += (pages[i] & 1) * page;
	free(pages);
	return resident;
}

START_TEST(only_the_edges_of_what_is_shown_take_memory)
{
	play(scene, "cone set c at=900,500 facing=0 fov=360 range=2000 show glow=%s",
	     _i ? "yes" : "no");
	for (int tick = 0; tick < 200; tick++) {
		play(scene, "pointer move p %d,%d", tick * 97 % 1920, tick * 5);
		play_tick(scene);
		renderer_draw(renderer, scene);
	}

	size_t resident = resident_bytes(renderer_draw(renderer, scene));
	ck_assert_uint_gt(resident, 0);
	ck_assert_uint_lt(resident, 1920 * 1080 * 4 / (_i ? 7U : 20U));
	play(scene, "clear *");
	ck_assert_uint_eq(resident_bytes(renderer_draw(renderer, scene)), 0);
}
END_TEST

START_TEST(what_stays_keeps_its_pixels_when_a_large_picture_gives_its_memory_back)
{
	static uint8_t noise[360 * 640 * 4];
	struct renderer *other = renderer_create_with(kernels_available(0));

	for (size_t i = 0; i < sizeof(noise); i++)
		noise[i] = (uint8_t)pick(256);
	images_set(scene, "noise", (struct dimensions){640, 360}, noise, NULL);
	play(scene, "picture set p image=noise size=full z=-1");
	play(scene, "timer start t 1h paused at=bottom-right size=30%%");
	ck_assert_uint_gt(resident_bytes(renderer_draw(renderer, scene)), 1920 * 1080 * 3);
	play(scene, "clear p");
	ck_assert_uint_lt(resident_bytes(renderer_draw(renderer, scene)), 1920 * 1080 / 2);
	play(scene, "timer start u 1h paused at=top-left size=30%%");

	size_t bytes = sizeof(uint32_t[1920 * 1080]);
	mirror = memory_copy(play_pixels(renderer_draw(renderer, scene)), bytes);
	ck_assert(memcmp(mirror, play_pixels(renderer_draw(other, scene)), bytes) == 0);
	renderer_destroy(other);
}
END_TEST

/* Opaque and striped, round a clear hole with three quarters of its width and height. */
static void set_bezel(int width, int height)
{
	uint8_t *rgba = memory_new(image_bytes((struct dimensions){width, height}));

	for (int y = 0; y < height; y++)
		for (int x = 0; x < width; x++)
			if (abs(x - width / 2) > width * 3 / 8 ||
			    abs(y - height / 2) > height * 3 / 8)
				memcpy(&rgba[4 * (y * width + x)],
				       (uint8_t[]){(uint8_t)x, 0, 0, 255}, 4);
	images_set(scene, "bezel", (struct dimensions){width, height}, rgba, NULL);
	free(rgba);
	play(scene, "picture set bezel image=bezel size=full");
}

START_TEST(the_hole_of_a_bezel_takes_no_memory_and_is_not_covered)
{
	set_bezel(1920 >> _i, 1080 >> _i);

	const struct frame *frame = renderer_draw(renderer, scene);
	ck_assert_int_gt(area_of(frame->covered), 1920 * 1080 * 43 / 100);
	ck_assert_int_lt(area_of(frame->covered), 1920 * 1080 * 47 / 100);
	ck_assert_uint_lt(resident_bytes(frame), 1920 * 1080 * 4 * 47 / 100);
}
END_TEST

/* A sprite that was made again would be another figure, and so be damage. */
START_TEST(still_words_and_pictures_are_made_once_and_cause_no_frame)
{
	set_bezel(960, 540);
	play(scene, "text set t text=Still");
	play(scene, "box set b at=top");
	play(scene, "gauge set g value=40 at=bottom label=Volume");
	renderer_draw(renderer, scene);
	ck_assert_int_eq(renderer_next_change_ns(renderer), NEVER);
	ck_assert_int_eq(scene_next_wake_ns(scene), NEVER);
	scene_advance(scene, 60 * NS_PER_SECOND);
	ck_assert_int_eq(area_of(renderer_draw(renderer, scene)->damage), 0);
	play(scene, "pointer move p 100,100");
	ck_assert_int_le(area_of(renderer_draw(renderer, scene)->damage), 64 * 56);
}
END_TEST

START_TEST(any_box_of_a_frame_can_be_read)
{
	uint32_t out[40][41];

	use_screen(screens[0]);
	play(scene, "timer start t 9s size=140 shape=ring");
	present();

	const struct frame *frame = renderer_draw(renderer, scene);
	for (int i = 0; i < 100; i++) {
		pixman_box32_t box = {pick(161), pick(111), 0, 0};
		int width = 1 + pick(40);

		box.x2 = box.x1 + width;
		box.y2 = box.y1 + 1 + pick(40);
		memset(out, 0xab, sizeof(out));
		frame->read(frame, box, *out, ARRAY_LENGTH(*out));
		for (int y = box.y1; y < box.y2; y++) {
			ck_assert_mem_eq(out[y - box.y1], &mirror[y * 200 + box.x1],
					 (size_t)width * 4);
			ck_assert_uint_eq(out[y - box.y1][width], 0xabababab);
		}
	}
}
END_TEST

START_TEST(a_snapshot_leaves_the_damage_for_the_display)
{
	static uint8_t rgba[150][200][4];

	use_screen(screens[1]);
	present();
	play(scene, "timer start t 1h size=50 style=plain color=#ff804080");

	struct snapshot *snapshot = snapshot_create(renderer);
	ck_assert_ptr_null(snapshot_create(renderer));
	ck_assert(snapshot_sketch(snapshot, scene));
	snapshot_paint(snapshot, &rgba[0][0][0]);
	ck_assert_int_eq(snapshot_wait(snapshot, NEVER), 0);
	snapshot_destroy(snapshot);
	ck_assert_mem_eq(rgba[75][90], "\xff\x80\x40\x80", 4);
	ck_assert_mem_eq(rgba[75][70], "\0\0\0\0", 4);
	ck_assert(present());
}
END_TEST

void unit_register(TCase *tests)
{
	tcase_add_checked_fixture(tests, set_up, tear_down);
	tcase_add_loop_test(tests, damage_follows_a_world_that_scrolls_between_changing_bars, 0,
			    ARRAY_LENGTH(screens));
	tcase_add_loop_test(tests, copying_the_damage_gives_what_drawing_afresh_does, 0,
			    ARRAY_LENGTH(screens));
	tcase_add_loop_test(tests, every_set_of_kernels_draws_what_the_scalar_twin_does, 0,
			    ARRAY_LENGTH(screens));
	tcase_add_test(tests, the_processors_own_vectors_are_in_use);
	tcase_add_loop_test(tests, a_one_hour_timer_is_drawn_only_when_a_pixel_changes, 0,
			    ARRAY_LENGTH(slow_timers));
	tcase_add_test(tests, only_a_fast_hand_is_drawn_at_every_frame);
	tcase_add_test(tests, a_rings_hand_leaves_its_hole_alone);
	tcase_add_loop_test(tests, damage_is_a_small_part_of_what_is_shown, 0, 3);
	tcase_add_loop_test(tests, only_the_edges_of_what_is_shown_take_memory, 0, 2);
	tcase_add_test(tests,
		       what_stays_keeps_its_pixels_when_a_large_picture_gives_its_memory_back);
	tcase_add_loop_test(tests, the_hole_of_a_bezel_takes_no_memory_and_is_not_covered, 0, 2);
	tcase_add_test(tests, still_words_and_pictures_are_made_once_and_cause_no_frame);
	tcase_add_test(tests, any_box_of_a_frame_can_be_read);
	tcase_add_test(tests, a_snapshot_leaves_the_damage_for_the_display);
}

/* What is drawn, against the same shapes found another way: by testing many points in each pixel.
 */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "daemon/render/renderer.h"
#include "daemon/scene/pointer/pointer.h"
#include "tests/unit/play.h"
#include "tests/unit/unit.h"

#define SAMPLES 8

static struct scene *scene;
static struct renderer *renderer;
static const struct frame *frame;
static const uint32_t *pixels;

static void set_up(void)
{
	scene = play_scene(160, 120);
	renderer = renderer_create();
}

static void tear_down(void)
{
	renderer_destroy(renderer);
	scene_destroy(scene);
}

static void draw(void)
{
	frame = renderer_draw(renderer, scene);
	pixels = play_pixels(frame);
}

static int channel_at(int x, int y, int shift)
{
	return (int)(pixels[y * frame->columns + x] >> shift & 0xff);
}

static double drawn_area(void)
{
	double area = 0;

	draw();
	for (int y = 0; y < frame->rows; y++)
		for (int x = 0; x < frame->columns; x++)
			area += channel_at(x, y, 24) / 255.0;
	return area;
}

struct shape {
	bool (*holds)(const void *data, double x, double y);
	const void *data;
};

/* A pixel is sampled finely only where a coarse look finds an edge, or the picture shows one. */
static double sampled(struct shape shape, int x, int y, double drawn)
{
	int inside = 0;

	for (int corner = 0; corner < 4; corner++)
		inside += shape.holds(shape.data, x + 0.02 + (corner & 1) * 0.96,
				      y + 0.02 + (corner >> 1) * 0.96);
	if (inside % 4 == 0 && inside == 4 * drawn)
		return drawn;
	inside = 0;
	for (int i = 0; i < SAMPLES * SAMPLES; i++)
		inside += shape.holds(shape.data, x + (i + 0.5) / (SAMPLES * SAMPLES),
				      y + fmod(0.5 + i * 0.6180339887, 1));
	return (double)inside / (SAMPLES * SAMPLES);
}

/*
 * A distance field rounds corners off a little, so a few pixels may be further out; and the hand
 * moves in quarters of a pixel, which shifts the area.
 */
static void expect_shape(struct shape shape, int shift, int corners, const char *what)
{
	double area = 0;
	double balance = 0;
	double worst = 0;
	int astray = 0;

	draw();
	for (int y = 0; y < frame->rows; y++) {
		for (int x = 0; x < frame->columns; x++) {
			double drawn = channel_at(x, y, shift) / 255.0;
			double error = drawn - sampled(shape, x, y, drawn);

			area += drawn;
			balance += error;
			worst = fmax(worst, fabs(error));
			astray += fabs(error) > 0.12;
		}
	}
	ck_assert_msg(astray <= corners && worst < 0.55 && fabs(balance) <= 3 + area / 500,
		      "%s: %d pixels are astray, by up to %.2f; the area of %.1f is out by %.1f",
		      what, astray, worst, area, balance);
}

static const struct sweep {
	const char *shape;
	double width;
	double height;
	bool grows;
	bool anticlockwise;
	double start;
	double progress;
} sweeps[] = {
	{"rect", 96, 96, true, false, 90, 0},    {"rect", 130, 50, false, false, 90, 0},
	{"rect", 61, 90, true, true, 200, 0},    {"circle", 100, 100, true, false, 90, 0},
	{"circle", 140, 70, false, true, 90, 0}, {"rounded", 110, 80, false, false, -45, 0},
	{"ring", 100, 100, false, false, 0, 0},  {"bar", 140, 20, true, false, 90, 0},
	{"bar", 140, 20, false, true, 90, 0},    {"bar", 21, 100, false, false, 90, 0},
};

static const double progresses[] = {0,     1e-9, 0.002, 0.125, 0.25,  0.375, 0.4999, 0.5, 0.5001,
				    0.625, 0.63, 0.75,  0.81,  0.875, 0.99,  0.999,  1};

#define CENTER_X 80.25
#define CENTER_Y 60

static bool outline_holds(const struct sweep *sweep, double x, double y)
{
	double u = 2 * x / sweep->width;
	double v = 2 * y / sweep->height;
	double radius = fmin(sweep->width, sweep->height) / 5;

	if (!strcmp(sweep->shape, "circle"))
		return hypot(u, v) < 1;
	if (!strcmp(sweep->shape, "ring"))
		return hypot(u, v) < 1 && hypot(u, v) > 0.68;
	if (!strcmp(sweep->shape, "rounded"))
		return hypot(fmax(fabs(x) - sweep->width / 2 + radius, 0),
			     fmax(fabs(y) - sweep->height / 2 + radius, 0)) < radius;
	return fabs(u) < 1 && fabs(v) < 1;
}

static bool sweep_holds(const void *data, double x, double y)
{
	const struct sweep *sweep = data;
	double u = (x - CENTER_X) / sweep->width;
	double v = (CENTER_Y - y) / sweep->height;
	double way = sweep->anticlockwise ? -1 : 1;

	if (fabs(u) > 0.5 || fabs(v) > 0.5 || !outline_holds(sweep, x - CENTER_X, y - CENTER_Y))
		return false;
	if (!strcmp(sweep->shape, "bar"))
		return 0.5 + way * (sweep->height > sweep->width ? v : u) <
		       (sweep->grows ? sweep->progress : 1 - sweep->progress);

	double turns = way * (sweep->start / 360 - atan2(v, u) / (2 * M_PI));
	return (turns - floor(turns) < sweep->progress) == sweep->grows;
}

static void start_sweep(const struct sweep *sweep, const char *color)
{
	play(scene,
	     "timer start t 1h paused keep style=plain at=%f,%d size=%fx%f shape=%s color=%s",
	     CENTER_X, CENTER_Y, sweep->width, sweep->height, sweep->shape, color);
	play(scene, "timer set t fill=%s direction=%s start-angle=%f",
	     sweep->grows ? "grow" : "drain", sweep->anticlockwise ? "ccw" : "cw", sweep->start);
}

START_TEST(the_sweep_is_where_geometry_puts_it)
{
	struct sweep sweep = sweeps[_i];
	char what[32];

	start_sweep(&sweep, "white");
	for (size_t i = 0; i < ARRAY_LENGTH(progresses); i++) {
		sweep.progress = progresses[i];
		snprintf(what, sizeof(what), "progress %g", sweep.progress);
		play(scene, "timer set t progress=%.12f", sweep.progress);
		expect_shape((struct shape){sweep_holds, &sweep}, 24, 8, what);
	}
}
END_TEST

START_TEST(the_hand_meets_the_corners_of_any_rectangle_at_the_odd_eighths)
{
	start_sweep(&(struct sweep){"rect", 130, 50, .grows = true, .start = 90}, "white");
	for (int eighth = 0; eighth <= 8; eighth++) {
		play(scene, "timer set t progress=%f", eighth / 8.0);
		ck_assert_double_eq_tol(drawn_area(), 130 * 50 * eighth / 8.0, 1.5);
	}
}
END_TEST

START_TEST(a_translucent_sweep_has_no_seam_and_blends_once)
{
	start_sweep(&sweeps[0], "#ffffff80");
	for (size_t i = 0; i < ARRAY_LENGTH(progresses); i++) {
		int most = 0;
		int least = 255;

		play(scene, "timer set t progress=%.12f", progresses[i]);
		draw();
		for (int y = 13; y < 107; y++) {
			for (int x = 34; x < 127; x++) {
				int alpha = channel_at(x, y, 24);
				bool passed = progresses[i] == 1 ||
					      (progresses[i] >= 0.63 && x + y > 142);

				most = alpha > most ? alpha : most;
				least = passed && alpha < least ? alpha : least;
			}
		}
		ck_assert_int_le(most, progresses[i] < 1e-6 ? 0 : 0x80);
		ck_assert_int_ge(least, 0x80);
	}
}
END_TEST

START_TEST(the_hand_moves_in_steps_far_finer_than_a_degree)
{
	double before = 0;

	start_sweep(&(struct sweep){"circle", _i ? 100 : 24, _i ? 100 : 24, true, .start = 90},
		    "white");
	for (int third = 0; third <= 90; third++) {
		play(scene, "timer set t progress=%f", 0.7 + third / 1080.0);

		double area = drawn_area();
		ck_assert_double_gt(area, before);
		before = area;
	}
}
END_TEST

struct discs {
	struct goo_point centers[GOO_TRAIL_MAX];
	int count;
	double grown;
};

static bool discs_hold(const void *data, double x, double y)
{
	const struct discs *discs = data;

	for (int i = 0; i < discs->count; i++) {
		double radius = 18 * (1 - 0.75 * i / 30) + discs->grown;
		double dx = x - discs->centers[i].x;
		double dy = y - discs->centers[i].y;

		if (dx * dx + dy * dy < radius * radius)
			return true;
	}
	return false;
}

START_TEST(the_goo_is_a_union_of_discs_over_the_union_grown)
{
	struct discs discs = {.grown = 3};

	for (int tick = 0; tick < 10 + 15 * _i; tick++) {
		play(scene, "pointer move p %f,%f color=red outline-color=blue",
		     80 + 65 * sin(tick * 0.1 * (_i + 1)), 60 + 50 * cos(tick * 0.15));
		play_tick(scene);
	}

	const struct pointer *pointer = pointers_find(scene, "p");
	discs.count = goo_picture(&pointer->goo, &pointer->look.shape, discs.centers);
	ck_assert_int_gt(discs.count, 9);
	expect_shape((struct shape){discs_hold, &discs}, 24, 12, "the outline");
	discs.grown = 0;
	expect_shape((struct shape){discs_hold, &discs}, 16, 12, "the body");
}
END_TEST

static const struct cone_case {
	double x;
	double y;
	double facing;
	double fov;
	double range;
} cones[] = {
	{80, 60, 350, 40, 70},       {80, 60, 0, 0, 70},      {80, 60, 90, 180, 55},
	{80.5, 59.3, 10, 270, 55},   {80, 60, 0, 360, 58},    {80, 60, 0, 360, 0},
	{64, 56, 45, 90, 500},       {-300, 60, 0, 90, 420},  {80, 60, 0, 360, 1e7},
	{80, -1e6, 270, 1, 1000080}, {-50, -50, 135, 90, 99}, {159, 119, 150, 100, 140},
};

static const double walls[][4] = {
	{110, 40, 125, 75}, {100, 60, 130, 50}, {32, 16, 32, 48},  {32, 16, 64, 16},
	{-20, 100, 70, 88}, {90, 20, 90.4, 20}, {96, 96, 128, 96},
};

static double side(double x, double y, const double from[2], const double to[2])
{
	return (to[0] - from[0]) * (y - from[1]) - (to[1] - from[1]) * (x - from[0]);
}

static bool cone_holds(const void *data, double x, double y)
{
	const struct cone_case *cone = data;
	const double eye[] = {cone->x, cone->y};
	const double point[] = {x, y};
	double bearing = atan2(cone->y - y, x - cone->x) * 180 / M_PI;

	if (hypot(x - cone->x, y - cone->y) >= cone->range || cone->fov == 0 ||
	    fabs(remainder(bearing - cone->facing, 360)) > cone->fov / 2)
		return false;
	for (size_t i = 0; i < ARRAY_LENGTH(walls); i++) {
		const double *wall = walls[i];

		if (side(x, y, wall, wall + 2) * side(cone->x, cone->y, wall, wall + 2) < 0 &&
		    side(wall[0], wall[1], eye, point) * side(wall[2], wall[3], eye, point) <= 0)
			return false;
	}
	return true;
}

START_TEST(a_cone_covers_what_testing_every_wall_says_is_seen)
{
	const struct cone_case *cone = &cones[_i];

	for (size_t i = 0; i < ARRAY_LENGTH(walls); i++)
		play(scene, "wall set w%zu %f,%f %f,%f", i, walls[i][0], walls[i][1], walls[i][2],
		     walls[i][3]);
	play(scene, "cone set c at=%f,%f facing=%f fov=%f range=%f show color=white", cone->x,
	     cone->y, cone->facing, cone->fov, cone->range);
	expect_shape((struct shape){cone_holds, cone}, 24, 0, "the cone");
}
END_TEST

/* The circle has some 30 chords, and nearly all of them are near the tile in its middle. */
START_TEST(a_rim_is_lit_all_round_however_many_edges_are_in_a_tile)
{
	play(scene, "cone set c at=72,60 facing=0 fov=360 range=7.4 show color=#ffffff40 glow");
	draw();
	for (int y = 0; y < 8; y++) {
		for (int x = 0; x < 8; x++) {
			int light = channel_at(72 + x, 60 + y, 16);

			ck_assert_int_le(abs(channel_at(71 - x, 60 + y, 16) - light), 12);
			ck_assert_int_le(abs(channel_at(72 + x, 59 - y, 16) - light), 12);
		}
	}
	ck_assert_int_gt(channel_at(77, 60, 16), channel_at(75, 60, 16) + 50);
}
END_TEST

/* The extent of the pixels in which a channel is more than half lit. */
static pixman_box32_t lit_box(int shift)
{
	pixman_box32_t box = {INT32_MAX, INT32_MAX, 0, 0};

	draw();
	for (int y = 0; y < frame->rows; y++)
		for (int x = 0; x < frame->columns; x++)
			if (channel_at(x, y, shift) > 127)
				box = (pixman_box32_t){x < box.x1 ? x : box.x1,
						       y < box.y1 ? y : box.y1,
						       x >= box.x2 ? x + 1 : box.x2, y + 1};
	return box;
}

static const char *const round_things[] = {
	"timer start t 9s shape=ring size=42 style=plain",
	"pointer move p 160,120",
	"cone set c at=160,120 facing=0 fov=360 range=21 show color=white",
};

START_TEST(round_things_stay_round_when_the_mode_changes_to_2560x240)
{
	play(scene, "%s", round_things[_i]);
	for (int stretch = 1; stretch <= 8; stretch *= 8) {
		scene_set_screen(scene, &(struct screen){320, 240, 320 * stretch, 240, 0});
		play_tick(scene);

		pixman_box32_t box = lit_box(24);
		ck_assert_int_eq(box.y2 - box.y1, 42);
		ck_assert_int_eq(box.x2 - box.x1, 42 * stretch);
		ck_assert_int_eq(box.x1 + box.x2, 320 * stretch);
	}
}
END_TEST

/* Bright runs down one column of pixels. */
static int strokes_crossed(int x)
{
	int count = 0;

	for (int y = 1; y < frame->rows; y++)
		count += channel_at(x, y, 16) > 160 && channel_at(x, y - 1, 16) <= 160;
	return count;
}

START_TEST(digits_are_legible_at_240_lines)
{
	int eights = 0;

	scene_set_screen(scene, &(struct screen){320, 240, 2560, 240, 0});
	play(scene, "timer start t %s paused", _i ? "8:08:08" : "8s");

	pixman_box32_t box = lit_box(16);
	ck_assert_int_ge(box.y2 - box.y1, _i ? 9 : 18);
	for (int x = 1, run = 0; x < frame->columns; x++) {
		run = strokes_crossed(x) == 3 ? run + 1 : 0;
		eights += run == 8;
	}
	ck_assert_int_eq(eights, _i ? 3 : 1);
}
END_TEST

void unit_register(TCase *tests)
{
	tcase_add_checked_fixture(tests, set_up, tear_down);
	tcase_add_loop_test(tests, the_sweep_is_where_geometry_puts_it, 0, ARRAY_LENGTH(sweeps));
	tcase_add_test(tests, the_hand_meets_the_corners_of_any_rectangle_at_the_odd_eighths);
	tcase_add_test(tests, a_translucent_sweep_has_no_seam_and_blends_once);
	tcase_add_loop_test(tests, the_hand_moves_in_steps_far_finer_than_a_degree, 0, 2);
	tcase_add_loop_test(tests, the_goo_is_a_union_of_discs_over_the_union_grown, 0, 3);
	tcase_add_loop_test(tests, a_cone_covers_what_testing_every_wall_says_is_seen, 0,
			    ARRAY_LENGTH(cones));
	tcase_add_test(tests, a_rim_is_lit_all_round_however_many_edges_are_in_a_tile);
	tcase_add_loop_test(tests, round_things_stay_round_when_the_mode_changes_to_2560x240, 0,
			    ARRAY_LENGTH(round_things));
	tcase_add_loop_test(tests, digits_are_legible_at_240_lines, 0, 2);
}

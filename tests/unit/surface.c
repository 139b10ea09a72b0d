/* From a frame to a device's memory: settings, layout, rotation, crop and pixel formats. */
#include "daemon/output/surface.h"

#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "daemon/lease/request.h"
#include "tests/unit/unit.h"

#define WIDTH 12
#define HEIGHT 7
#define STRIDE 64
#define MEMORY_SIZE ((size_t)STRIDE * HEIGHT)

static struct output_settings settings_with(const char *key, const char *text)
{
	struct output_settings settings;

	output_settings_init(&settings);
	ck_assert_int_eq(output_settings_set(&settings, key, text, NULL), 0);
	return settings;
}

static struct surface *make_surface(const struct layout *layout)
{
	void *memory =
		mmap(NULL, MEMORY_SIZE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	struct surface *surface = surface_create(layout, memory, MEMORY_SIZE, -1, 0);

	surface->stride = STRIDE;
	surface->area = layout_turn_box(layout, layout->crop);
	return surface;
}

/* One quarter turn at a time, which the product does not do. */
static void turn_clockwise(int degrees, int columns, int rows, int *x, int *y)
{
	for (int quarter = 0; quarter < degrees / 90; quarter++) {
		int turned_x = (quarter % 2 ? columns : rows) - 1 - *y;

		*y = *x;
		*x = turned_x;
	}
}

static void read_square(const struct frame *frame, pixman_box32_t box, uint32_t *out,
			ptrdiff_t stride)
{
	const uint32_t *pixels = frame->source;

	for (int y = box.y1; y < box.y2; y++, out += stride)
		memcpy(out, &pixels[y * WIDTH + box.x1], (size_t)(box.x2 - box.x1) * sizeof *out);
}

START_TEST(only_damage_inside_the_crop_is_copied_to_its_turned_place)
{
	struct output_settings settings = settings_with("crop", "1,2 6,7");
	uint32_t pixels[WIDTH][WIDTH];
	uint32_t expected[HEIGHT][STRIDE / 4] = {0};
	pixman_region32_t damage;

	settings.rotate = _i * 90;
	struct layout layout = layout_make(&settings, WIDTH, HEIGHT);
	struct frame frame = {.columns = layout.screen.columns,
			      .rows = layout.screen.rows,
			      .read = read_square,
			      .source = pixels};
	struct surface *surface = make_surface(&layout);
	pixman_region32_init_rects(&damage, (pixman_box32_t[]){{0, 0, 3, 4}, {2, 5, 7, 7}}, 2);
	for (int i = 0; i < WIDTH * WIDTH; i++) {
		int x = i % WIDTH;
		int y = i / WIDTH;

		pixels[y][x] = (uint32_t)i + 1;
		if (x < 1 || x >= 6 || y < 2 ||
		    !pixman_region32_contains_point(&damage, x, y, NULL))
			continue;
		turn_clockwise(settings.rotate, frame.columns, frame.rows, &x, &y);
		expected[y - surface->area.y1][x - surface->area.x1] = (uint32_t)i + 1;
	}
	surface_paint(surface, &frame, &damage);
	ck_assert_mem_eq(surface->mapping, expected, MEMORY_SIZE);
	pixman_region32_fini(&damage);
	surface_destroy(surface);
}
END_TEST

START_TEST(a_crt_mode_has_square_coordinates_over_its_real_grid)
{
	struct output_settings settings = settings_with("aspect", "4:3");

	ck_assert_int_eq(output_settings_set(&settings, "CROP", "80,0 100%,50%", NULL), 0);
	struct layout layout = layout_make(&settings, 2560, 240);
	ck_assert_mem_eq(&layout.screen, ((int[]){320, 240, 2560, 240}), 4 * sizeof(int));
	ck_assert_mem_eq(&layout.crop, ((int[]){640, 0, 2560, 120}), 4 * sizeof(int));
	settings.rotate = 270;
	layout = layout_make(&settings, 2560, 240);
	ck_assert_mem_eq(&layout.screen, ((int[]){240, 320, 240, 2560}), 4 * sizeof(int));
}
END_TEST

START_TEST(a_crop_that_misses_the_screen_is_empty)
{
	struct output_settings settings = settings_with("crop", "700,0 800,100");
	struct layout layout = layout_make(&settings, 640, 480);

	ck_assert(layout_is_empty(&layout));
}
END_TEST

START_TEST(the_cells_of_a_region_hold_all_of_it_that_is_in_the_crop)
{
	struct output_settings settings = settings_with("crop", "10,0 100%,100%");
	struct layout layout = layout_make(&settings, 30, 7);
	pixman_region32_t region;

	for (int i = 0; i < 30 * 7; i++) {
		int x = i % 30;
		int y = i / 30;

		pixman_region32_init_rect(&region, x, y, 1, 1);
		pixman_box32_t cells = layout_find_cells(&layout, &region);
		pixman_box32_t box = layout_crop_to_cells(&layout, cells);
		ck_assert_int_eq(cells.x2 > 0, x >= 10);
		ck_assert(x < 10 || (box.x1 <= x && x < box.x2 && box.y1 <= y && y < box.y2));
		ck_assert(x < 10 || (box.x1 >= 10 && box.x2 - box.x1 <= 8 && box.y2 - box.y1 <= 2));
	}
}
END_TEST

static const char *const bad_settings[][3] = {
	{"rotate", "45", "45"},           {"aspect", "4:0", "4:0"},
	{"aspect", "wide", "wide"},       {"aspect", "0", "aspect"},
	{"safe-area", "6", "%"},          {"safe-area", "60%", "60%"},
	{"crop", "1,1", "corner"},        {"crop", "9,9 1,1", "corner"},
	{"size", "0x5", "0x5"},           {"take-master", "maybe", "maybe"},
	{"conector", "x", "'connector'"}, {"output", "wayland", "wayland"},
};

START_TEST(a_bad_setting_is_named_and_changes_nothing)
{
	struct output_settings settings = settings_with("safe-area", "6%");
	struct problem problem;

	ck_assert_int_eq(
		output_settings_set(&settings, bad_settings[_i][0], bad_settings[_i][1], &problem),
		-EINVAL);
	ck_assert_ptr_nonnull(strstr(problem.message, bad_settings[_i][2]));
	ck_assert(settings.safe_area == 0.06 && !settings.cropped && settings.aspect == 0);
}
END_TEST

/* Each with pure red over pure blue: opaque, then half transparent. */
static const struct {
	struct pixel_format format;
	uint8_t blue[4];
	uint8_t red[4];
	uint8_t mixed[4];
} formats[] = {
	{{2, {{0, 5}, {5, 6}, {11, 5}}}, {0x1f, 0}, {0, 0xf8}, {0x0f, 0x80}},
	{{3, {{16, 8}, {8, 8}, {0, 8}}}, {0, 0, 255}, {255, 0, 0}, {128, 0, 127}},
	{{4, {{0, 8}, {8, 8}, {16, 8}}}, {255, 0, 0, 9}, {0, 0, 255, 9}, {127, 0, 128, 9}},
	{{4, {{8, 8}, {16, 8}, {24, 8}}}, {9, 255, 0, 0}, {9, 0, 0, 255}, {9, 127, 0, 128}},
};

/* A file that stands for the device, and a view of it, as another program would have. */
static void *open_framebuffer(size_t size, int *fd)
{
	*fd = memfd_create("framebuffer", 0);
	ck_assert_int_eq(ftruncate(*fd, (off_t)size), 0);
	return mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, *fd, 0);
}

START_TEST(a_framebuffer_gets_the_right_colours_and_its_own_back)
{
	const uint32_t overlay[] = {0xffff0000, 0x80800000, 0};
	size_t bytes = formats[_i].format.bytes;
	uint8_t before[2][STRIDE];
	int fd;
	uint8_t(*memory)[STRIDE] = open_framebuffer(sizeof before, &fd);

	for (size_t x = 0; x < 4; x++)
		memcpy(&memory[1][x * bytes], formats[_i].blue, bytes);
	memcpy(before, memory, sizeof before);
	struct save_under *save_under = save_under_create(fd, 0, STRIDE, 4, 2, &formats[_i].format);
	for (int repeat = 0; repeat < 3; repeat++)
		ck_assert(!save_under_blend(save_under, 1, 1, overlay, 1, 3));
	ck_assert_mem_eq(&memory[1][bytes], formats[_i].red, bytes);
	ck_assert_mem_eq(&memory[1][2 * bytes], formats[_i].mixed, bytes);
	ck_assert_mem_eq(&memory[1][3 * bytes], formats[_i].blue, bytes);
	save_under_destroy(save_under);
	ck_assert_mem_eq(memory, before, sizeof before);
}
END_TEST

START_TEST(what_a_program_paints_meanwhile_becomes_the_background)
{
	const uint32_t black[] = {0xff000000, 0xff000000, 0xff000000};
	const uint32_t first[] = {0x111111, 0x222222, 0x333333};
	int fd;
	uint32_t *memory = memcpy(open_framebuffer(sizeof first, &fd), first, sizeof first);
	struct save_under *save_under =
		save_under_create(fd, 0, sizeof first, 3, 1, &formats[2].format);

	save_under_blend(save_under, 0, 0, black, 1, 3);
	memory[0] = 0x000000;
	ck_assert(save_under_blend(save_under, 0, 0, black, 1, 3));
	memory[1] = 0x00ff00;
	save_under_destroy(save_under);
	ck_assert_mem_eq(memory, ((uint32_t[]){0x000000, 0x00ff00, 0x333333}), sizeof first);
}
END_TEST

START_TEST(the_lease_helper_takes_only_a_whole_and_sane_request)
{
	const struct lease_request requests[] = {
		{LEASE_VERSION, 1, 40, 41, 42},   {2, 1, 40, 41, 42},
		{LEASE_VERSION, 128, 40, 41, 42}, {LEASE_VERSION, 1, 0, 41, 42},
		{LEASE_VERSION, 1, 40, 42, 42},
	};
	struct lease_request parsed;

	for (size_t i = 0; i < sizeof requests / sizeof *requests; i++)
		ck_assert_int_eq(lease_request_parse(&requests[i], sizeof parsed, &parsed),
				 i ? -EINVAL : 0);
	ck_assert_int_eq(lease_request_parse(requests, sizeof parsed - 1, &parsed), -EINVAL);
	ck_assert_int_eq(lease_request_parse(requests, sizeof parsed + 1, &parsed), -EINVAL);
	ck_assert_uint_eq(parsed.plane, 42);
}
END_TEST

void unit_register(TCase *tests)
{
	tcase_add_loop_test(tests, only_damage_inside_the_crop_is_copied_to_its_turned_place, 0, 4);
	tcase_add_test(tests, a_crt_mode_has_square_coordinates_over_its_real_grid);
	tcase_add_test(tests, the_cells_of_a_region_hold_all_of_it_that_is_in_the_crop);
	tcase_add_test(tests, a_crop_that_misses_the_screen_is_empty);
	tcase_add_loop_test(tests, a_bad_setting_is_named_and_changes_nothing, 0,
			    sizeof bad_settings / sizeof *bad_settings);
	tcase_add_loop_test(tests, a_framebuffer_gets_the_right_colours_and_its_own_back, 0,
			    sizeof formats / sizeof *formats);
	tcase_add_test(tests, what_a_program_paints_meanwhile_becomes_the_background);
	tcase_add_test(tests, the_lease_helper_takes_only_a_whole_and_sane_request);
}

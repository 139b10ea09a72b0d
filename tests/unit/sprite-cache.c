/* Which sprites give up their pixels when there are more than the cache holds. */
#include <string.h>

#include "daemon/render/sprites/sprite.h"
#include "tests/unit/play.h"
#include "tests/unit/unit.h"

enum {
	SIDE = 32,
	ROOM = 3,
	COUNT = 5
};

static struct scene *scene;
static struct canvas *canvas;
static struct pixel_cache cache = {.lock = PTHREAD_MUTEX_INITIALIZER,
				   .budget = ROOM * sizeof(uint32_t[SIDE][SIDE])};
static struct sprite *sprites[COUNT];

static void set_up(void)
{
	static const uint8_t red[] = {255, 0, 0, 255};
	struct problem problem;

	scene = play_scene(SIDE, SIDE);
	canvas = canvas_create(&scene->screen, kernels_available(0));
	TAILQ_INIT(&cache.by_age);

	struct image *image = images_set(scene, "red", (struct dimensions){1, 1}, red, &problem);
	struct sprite_content content = {.source = {1, image->rgba, 1, 1, NULL},
					 .scaling = {{0, 0, 1, 1}, SIDE, SIDE, .sharp = true}};
	for (size_t i = 0; i < COUNT; i++)
		sprites[i] = sprite_create(&cache, i + 1, &content);
}

static void tear_down(void)
{
	for (size_t i = 0; i < COUNT; i++)
		sprite_release(sprites[i]);
	ck_assert_uint_eq(cache.bytes, 0);
	canvas_destroy(canvas);
	scene_destroy(scene);
}

static struct sprite_reader open_sprite(int index)
{
	return sprite_open(sprites[index], canvas, (struct spot){SIDE / 2.0F, SIDE / 2.0F}, 0);
}

static void expect_red_and_close(struct sprite_reader reader)
{
	uint32_t pixels[TILE_AREA];

	ck_assert(sprite_read_tile(&reader, canvas, &(struct tile){0}, pixels));
	ck_assert_uint_eq(pixels[0], 0xffff0000);
	sprite_close(&reader);
}

/* Both name sprites by digits. */
static void expect_kept_after(const char *readings, const char *kept)
{
	for (; *readings; readings++)
		expect_red_and_close(open_sprite(*readings - '0'));
	for (int i = 0; i < COUNT; i++)
		ck_assert_int_eq(sprite_has_pixels(sprites[i]), strchr(kept, '0' + i) != NULL);
}

START_TEST(a_full_cache_drops_only_the_sprite_that_was_read_longest_ago)
{
	expect_kept_after("012", "012");
	expect_kept_after("3", "123");
	expect_kept_after("14", "134");
	expect_kept_after("0", "014");
}
END_TEST

START_TEST(a_sprite_that_is_dropped_while_it_is_painted_can_still_be_read)
{
	struct sprite_reader reader = open_sprite(0);

	expect_kept_after("1234", "234");
	expect_red_and_close(reader);
}
END_TEST

void unit_register(TCase *tests)
{
	tcase_add_checked_fixture(tests, set_up, tear_down);
	tcase_add_test(tests, a_full_cache_drops_only_the_sprite_that_was_read_longest_ago);
	tcase_add_test(tests, a_sprite_that_is_dropped_while_it_is_painted_can_still_be_read);
}

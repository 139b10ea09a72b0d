/* Ten times the walls, cones or targets: time and memory against those of the usual number. */
#include <malloc.h>
#include <stdio.h>
#include <stdlib.h>

#include "daemon/scene/kinds.h"
#include "daemon/scene/sight/cone.h"
#include "daemon/scene/sight/target.h"
#include "tests/bench/sight/bench.h"

#define USUAL_WALLS 34804
#define USUAL_OBJECTS 40
#define LINE_COUNT 50000
#define REPEATS 200

#define LINEAR "within 13x", 13
#define LOGARITHMIC "under 3x", 3

struct sample {
	struct map map;
	struct ooze_sight *sight;
	struct line *lines;
	double bytes;
};

static double allocated_bytes(void)
{
	struct mallinfo2 info = mallinfo2();

	return (double)(info.uordblks + info.hblkhd);
}

static struct sample sample_create(size_t wall_count)
{
	struct sample sample = {.map = map_generate(wall_count)};
	double before = allocated_bytes();

	sample.sight = map_index(&sample.map);
	sample.bytes = allocated_bytes() - before;
	sample.lines = map_random_lines(&sample.map, LINE_COUNT, 150);
	return sample;
}

static void load(void *data)
{
	const struct sample *sample = data;

	ooze_sight_destroy(map_index(&sample->map));

	/* Or else only the smaller map would find its pages still mapped in the next round. */
	malloc_trim(0);
}

static void look(void *data)
{
	const struct sample *sample = data;

	for (size_t i = 0; i < LINE_COUNT; i++)
		ooze_sight_line_clear(sample->sight, sample->lines[i].from, sample->lines[i].to);
}

static void survey(void *data)
{
	const struct sample *sample = data;
	const struct ooze_point *vertices = NULL;

	for (size_t i = 0; i < REPEATS; i++)
		ooze_sight_region(sample->sight,
				  &(struct ooze_cone){sample->lines[i].from, 0, 360, 1e7},
				  &vertices, NULL);
}

static void move_door(void *data)
{
	const struct sample *sample = data;

	for (size_t i = 0; i < LINE_COUNT; i++) {
		const struct ooze_point door[] = {sample->lines[i].from, sample->lines[i].to};
		ooze_sight_wall_set(sample->sight, "door", door, 2, 0);
		ooze_sight_line_clear(sample->sight, door[0], door[0]);
	}
}

static void scale_walls(void)
{
	static const struct {
		const char *work;
		void (*run)(void *data);
		size_t count;
		const char *target;
		double worst_ratio;
	} rows[] = {
		{"loading a map", load, 1, LINEAR},
		{"line of sight", look, LINE_COUNT, LOGARITHMIC},
		{"360° region", survey, REPEATS, LOGARITHMIC},
		{"moving a wall, then asking", move_door, LINE_COUNT, LOGARITHMIC},
	};
	struct sample samples[] = {sample_create((size_t)10 * USUAL_WALLS),
				   sample_create(USUAL_WALLS)};
	double times[2];

	for (size_t i = 0; i < ARRAY_LENGTH(rows); i++) {
		race((struct job[]){{rows[i].run, &samples[0], rows[i].count},
				    {rows[i].run, &samples[1], rows[i].count}},
		     times);
		report((struct result){"34804 walls", "µs", times[0] / 1e3, times[1] / 1e3,
				       rows[i].target, rows[i].worst_ratio},
		       "10x walls: %s", rows[i].work);
	}
	report((struct result){"34804 walls", "MiB", samples[0].bytes / 0x1p20,
			       samples[1].bytes / 0x1p20, LINEAR},
	       "10x walls: memory");
	for (size_t i = 0; i < ARRAY_LENGTH(samples); i++) {
		ooze_sight_destroy(samples[i].sight);
		free(samples[i].lines);
		free(samples[i].map.points);
	}
}

static struct options options_at(int index, const struct option_table *table, const char *extra)
{
	struct options options = {0};
	char at[32];

	snprintf(at, sizeof(at), "at=%d,%d", index * 733 % 1920, index * 397 % 1080);
	require(options_set_word(&options, table, at, NULL) == 0 &&
			options_set_word(&options, table, extra, NULL) == 0,
		"the options parse");
	return options;
}

/* A larger scene repeats the usual one's places, so that ten times the pairs are in range. */
static struct scene *scene_with(int cone_count, int target_count)
{
	struct scene *scene =
		scene_create(&(struct screen){1920, 1080, 1920, 1080, 0}, scene_kinds);
	char name[16];

	for (int i = 0; i < cone_count + target_count; i++) {
		bool cone = i < cone_count;
		int place = i % USUAL_OBJECTS + (cone ? 0 : USUAL_OBJECTS);
		struct options options =
			cone ? options_at(place, &cone_option_table, "sweep=0:360")
			     : options_at(place, &target_option_table, "radius=12");
		snprintf(name, sizeof(name), "%d", i);
		require((cone ? cones_set : targets_set)(scene, name, &options, 0, NULL) == 0,
			"the scene takes its objects");
	}
	return scene;
}

static void tick(void *data)
{
	struct scene *scene = data;

	for (int i = 0; i < REPEATS; i++) {
		scene_advance(scene, scene->now_ns + NS_PER_SECOND / 60 + 1);
		while (!sight_catch_up(scene))
			continue;
	}
}

static void scale_scene(const char *what, int cone_count, int target_count)
{
	struct scene *large = scene_with(cone_count, target_count);
	struct scene *usual = scene_with(USUAL_OBJECTS, USUAL_OBJECTS);
	double times[2];

	race((struct job[]){{tick, large, REPEATS}, {tick, usual, REPEATS}}, times);
	report((struct result){"40 of each", "µs", times[0] / 1e3, times[1] / 1e3, LINEAR},
	       "10x %s: a tick of sweeping cones among targets", what);
	scene_destroy(large);
	scene_destroy(usual);
}

void bench_scaling(void)
{
	scale_walls();
	scale_scene("cones", 10 * USUAL_OBJECTS, USUAL_OBJECTS);
	scale_scene("targets", USUAL_OBJECTS, 10 * USUAL_OBJECTS);
}

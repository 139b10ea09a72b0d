/* Ours against the peers, through the public calls, once the answers have been found equal. */
#include <math.h>
#include <stdlib.h>

#include "protocol/limit.h"
#include "sight/exact.h"
#include "tests/bench/sight/bench.h"

#define LINE_COUNT 50000
#define WALL_TESTS 200000000 /* for the comparison with testing every wall */
#define EYE_COUNT 400

static bool our_clear(void *sight, const struct line *line)
{
	return ooze_sight_line_clear(sight, line->from, line->to) == 1;
}

static bool clear_of_every_wall(const struct map *map, const struct line *line)
{
	struct sight_segment sight_line = {{line->from.x, line->from.y}, {line->to.x, line->to.y}};

	for (size_t i = 0; i < map->wall_count; i++) {
		const struct ooze_point *ends = &map->points[2 * i];
		struct sight_segment wall = {{ends[0].x, ends[0].y}, {ends[1].x, ends[1].y}};
		if (sight_wall_blocks(&wall, &sight_line))
			return false;
	}
	return true;
}

struct line_run {
	bool (*clear)(void *finder, const struct line *line);
	void *finder;
	const struct line *lines;
	size_t count;
};

static void run_lines(void *data)
{
	const struct line_run *run = data;

	for (size_t i = 0; i < run->count; i++)
		run->clear(run->finder, &run->lines[i]);
}

static void race_lines(const struct map *map, struct line_run *ours,
		       const struct line_finder *finder)
{
	struct line_run peer = {finder->clear, finder->create(map), ours->lines, ours->count};
	size_t differences = 0;
	double times[2];

	for (size_t i = 0; i < LINE_COUNT; i++)
		differences += peer.clear(peer.finder, &ours->lines[i]) !=
			       ours->clear(ours->finder, &ours->lines[i]);
	/* Those that work in floats get a line that grazes a wall wrong, now and then. */
	require(differences <= (finder->exact ? 0 : LINE_COUNT / 5000), "the peer's lines agree");
	race((struct job[]){{run_lines, ours, LINE_COUNT}, {run_lines, &peer, LINE_COUNT}}, times);
	report((struct result){finder->name, "ns", times[0], times[1], "as fast", 1},
	       "line of sight, %zu walls (%s)", map->wall_count, map->name);
	finder->destroy(peer.finder);
}

void bench_lines(const struct map *map)
{
	const struct line_finder *finders[] = {&embree_finder, &box2d_finder, &geos_finder};
	struct line *lines = map_random_lines(map, LINE_COUNT, 0.15 * (map->high.x - map->low.x));
	struct line_run ours = {our_clear, map_index(map), lines, LINE_COUNT};

	for (size_t i = 0; i < LINE_COUNT && i * map->wall_count < WALL_TESTS; i++)
		require(our_clear(ours.finder, &lines[i]) == clear_of_every_wall(map, &lines[i]),
			"the index agrees with testing every wall");
	for (size_t i = 0; i < ARRAY_LENGTH(finders); i++)
		race_lines(map, &ours, finders[i]);
	ooze_sight_destroy(ours.finder);
	free(lines);
}

struct region_run {
	struct ooze_sight *sight;
	struct cgal_map *cgal;
	double range;
	struct ooze_point eyes[EYE_COUNT];
};

static double our_area(const struct region_run *run, struct ooze_point eye)
{
	const struct ooze_point *vertices = NULL;
	double area = 0;

	ooze_sight_region(run->sight, &(struct ooze_cone){eye, 0, 360, run->range}, &vertices,
			  &area);
	return area;
}

static void run_our_regions(void *data)
{
	const struct region_run *run = data;

	for (size_t i = 0; i < EYE_COUNT; i++)
		our_area(run, run->eyes[i]);
}

static void run_cgal_regions(void *data)
{
	const struct region_run *run = data;

	for (size_t i = 0; i < EYE_COUNT; i++)
		cgal_find_region(run->cgal, run->eyes[i]);
}

void bench_regions(const struct map *map)
{
	struct region_run run = {map_index(map), cgal_create(map), LIMIT_COORDINATE, {{0, 0}}};
	uint64_t seed = 3;
	double times[2];

	for (size_t count = 0, tries = 0; count < EYE_COUNT; tries++) {
		struct ooze_point eye = map_random_point(map, &seed);
		require(tries < (size_t)100 * EYE_COUNT, "the map has a closed room");
		if (!cgal_contains(run.cgal, eye))
			continue;
		cgal_find_region(run.cgal, eye);
		require(fabs(our_area(&run, eye) / cgal_last_area(run.cgal) - 1) < 1e-9,
			"CGAL's regions have the same areas");
		run.eyes[count++] = eye;
	}
	race((struct job[]){{run_our_regions, &run, EYE_COUNT},
			    {run_cgal_regions, &run, EYE_COUNT}},
	     times);
	report((struct result){"CGAL", "µs", times[0] / 1e3, times[1] / 1e3, "3x faster", 1 / 3.0},
	       "360° region, %zu walls (%s)", map->wall_count, map->name);
	cgal_destroy(run.cgal);
	ooze_sight_destroy(run.sight);
}

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "client/ctl/walls/wall-file.h"
#include "daemon/memory.h"
#include "tests/bench/sight/bench.h"

#define ROCK_RADIUS_MAX 19

static double uniform(uint64_t *seed)
{
	*seed = *seed * UINT64_C(6364136223846793005) + 1;
	return (double)(*seed >> 11) * 0x1p-53;
}

static void add_outline(struct map *map, const struct ooze_point *corners, size_t count)
{
	for (size_t i = 0; i < count; i++) {
		map->points[2 * map->wall_count] = corners[i];
		map->points[2 * map->wall_count++ + 1] = corners[(i + 1) % count];
	}
}

/* The corners of a quarter of a circle of tiles. */
static size_t quarter_circle(int radius, struct ooze_point *corners)
{
	size_t count = 0;

	for (int column = 1, height = radius; column <= radius; column++) {
		double middle = column + 0.5;
		int next = column < radius ? (int)ceil(sqrt(radius * radius - middle * middle)) : 0;
		if (next == height)
			continue;
		corners[count++] = (struct ooze_point){column, height};
		if (next > 0)
			corners[count++] = (struct ooze_point){column, next};
		height = next;
	}
	return count;
}

/* Makes the rock smaller if it would have more than `most` walls. */
static void add_rock(struct map *map, struct ooze_point center, int radius, size_t most)
{
	struct ooze_point quarter[2 * ROCK_RADIUS_MAX];
	struct ooze_point corners[8 * ROCK_RADIUS_MAX];
	size_t count = quarter_circle(radius, quarter);

	while (4 * count > most)
		count = quarter_circle(--radius, quarter);
	for (size_t i = 0; i < 4 * count; i++) {
		size_t side = i / count;
		struct ooze_point corner = quarter[side % 2 ? count - 1 - i % count : i % count];
		corners[i] = (struct ooze_point){center.x + (side < 2 ? corner.x : -corner.x),
						 center.y + (side % 3 ? -corner.y : corner.y)};
	}
	add_outline(map, corners, 4 * count);
}

struct map map_generate(size_t wall_count)
{
	struct map map = {"generated",
			  memory_resize(NULL, 2 * wall_count, sizeof(*map.points)),
			  0,
			  {0, 0},
			  {0, 0}};
	int largest = wall_count < 1000 ? 4 : ROCK_RADIUS_MAX;
	int cell = 2 * largest + 2;
	int columns = (int)ceil(sqrt((double)wall_count / (wall_count < 1000 ? 6 : 52)));
	uint64_t seed = 1;

	for (int i = 0; map.wall_count + 4 < wall_count; i++) {
		int radius = largest - (int)(uniform(&seed) * largest * 0.7);
		int play = cell - 2 * radius - 1;
		int row = i / columns;
		struct ooze_point center = {i % columns * cell + radius + 1 +
						    floor(uniform(&seed) * play),
					    row * cell + radius + 1 + floor(uniform(&seed) * play)};
		add_rock(&map, center, radius, wall_count - 4 - map.wall_count);
		map.high = (struct ooze_point){columns * cell, (row + 1) * cell};
	}
	add_outline(&map, (struct ooze_point[]){{0, 0}, {map.high.x, 0}, map.high, {0, map.high.y}},
		    4);
	return map;
}

struct map map_load(const char *path)
{
	FILE *stream = fopen(path, "re");
	char *text = NULL;
	size_t capacity = 0;
	ssize_t size = stream ? getdelim(&text, &capacity, '\0', stream) : -1;
	struct wall_file file = {0};

	if (size < 0 || wall_file_parse(text, (size_t)size, false, &file, NULL) < 0) {
		fprintf(stderr, "sight: %s is not a wall file that can be read\n", path);
		exit(EXIT_FAILURE);
	}
	fclose(stream);
	free(text);

	struct map map = {basename(path), file.plain.points, file.plain.count / 2,
			  file.plain.points[0], file.plain.points[0]};
	for (size_t i = 0; i < file.plain.count; i++) {
		struct ooze_point point = file.plain.points[i];
		map.low = (struct ooze_point){fmin(map.low.x, point.x), fmin(map.low.y, point.y)};
		map.high =
			(struct ooze_point){fmax(map.high.x, point.x), fmax(map.high.y, point.y)};
	}
	return map;
}

struct ooze_sight *map_index(const struct map *map)
{
	struct ooze_sight *sight = NULL;

	require(ooze_sight_create(&sight) == 0 &&
			ooze_sight_wall_set(sight, "map", map->points, 2 * map->wall_count,
					    OOZE_WALL_SEGMENTS) == 0 &&
			ooze_sight_line_clear(sight, map->low, map->low) == 1,
		"the map loads");
	return sight;
}

struct ooze_point map_random_point(const struct map *map, uint64_t *seed)
{
	double x = map->low.x + (map->high.x - map->low.x) * uniform(seed);
	double y = map->low.y + (map->high.y - map->low.y) * uniform(seed);

	return (struct ooze_point){(float)x, (float)y};
}

struct line *map_random_lines(const struct map *map, size_t count, double longest)
{
	struct line *lines = memory_resize(NULL, count, sizeof(*lines));
	uint64_t seed = 2;

	for (size_t i = 0; i < count; i++) {
		struct ooze_point from = map_random_point(map, &seed);
		double angle = 2 * M_PI * uniform(&seed);
		double length = longest * (0.001 + 0.999 * uniform(&seed));
		lines[i] = (struct line){from,
					 {(float)(from.x + length * cos(angle)),
					  (float)(from.y + length * sin(angle))}};
	}
	return lines;
}

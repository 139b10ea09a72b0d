/* What the parts of the sight benchmark share. The peers in C++ include it too. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "client/ooze-sight.h"

#ifdef __cplusplus
extern "C" {
#endif

struct map {
	const char *name;
	struct ooze_point *points; /* two for each wall */
	size_t wall_count;
	struct ooze_point low;
	struct ooze_point high;
};

/* A room of rocks with stepped outlines, like a tile game's. The count is a multiple of 4. */
struct map map_generate(size_t wall_count);
struct map map_load(const char *path);
struct ooze_sight *map_index(const struct map *map);

/* Floats, so that every peer is given the very same point. */
struct ooze_point map_random_point(const struct map *map, uint64_t *seed);

struct line {
	struct ooze_point from;
	struct ooze_point to;
};

/* Up to `longest` long, in any direction. */
struct line *map_random_lines(const struct map *map, size_t count, double longest);

struct line_finder {
	const char *name;
	bool exact;
	void *(*create)(const struct map *map);
	bool (*clear)(void *finder, const struct line *line);
	void (*destroy)(void *finder);
};

extern const struct line_finder embree_finder;
extern const struct line_finder box2d_finder;
extern const struct line_finder geos_finder;

/* CGAL works within one face of the map: the bounded one with the most edges. */
struct cgal_map *cgal_create(const struct map *map);
void cgal_destroy(struct cgal_map *map);
bool cgal_contains(struct cgal_map *map, struct ooze_point eye);
void cgal_find_region(struct cgal_map *map, struct ooze_point eye);
double cgal_last_area(const struct cgal_map *map);

struct job {
	void (*run)(void *data);
	void *data;
	size_t count; /* of the things that one run does */
};

/* Runs two jobs by turns, and gives the median processor time of one thing, for each. */
void race(const struct job jobs[2], double nanoseconds[2]);

struct result {
	const char *peer_name;
	const char *unit;
	double ours;
	double peer;
	const char *target;
	double worst_ratio; /* of ours to the peer's that meets the target */
};

void report(struct result result, const char *work_format, ...)
	__attribute__((format(printf, 2, 3)));

/* Ends the benchmark unless the condition holds. */
void require(bool condition, const char *what);

void bench_lines(const struct map *map);
void bench_regions(const struct map *map);
void bench_release(const struct map *map);
void bench_scaling(void);

#ifdef __cplusplus
}
#endif

/* Regions beside those of release 0.2.0, which local.mk builds as a library. */
#include <dlfcn.h>
#include <math.h>
#include <stdio.h>

#include "protocol/limit.h"
#include "tests/bench/sight/bench.h"

#define CONE_COUNT 1000

struct side {
	struct ooze_sight *sight;
	__typeof__(ooze_sight_region) *region;
	const struct ooze_cone *cones;
	double area;
};

static void run_regions(void *data)
{
	struct side *side = data;
	const struct ooze_point *vertices = NULL;

	side->area = 0;
	for (size_t i = 0; i < CONE_COUNT; i++) {
		double area = 0;
		side->region(side->sight, &side->cones[i], &vertices, &area);
		side->area += area;
	}
}

static void race_regions(const struct map *map, struct side sides[2], double fov, double range)
{
	static struct ooze_cone cones[CONE_COUNT];
	double speedup = map->wall_count > 10000 ? 2 : 3;
	uint64_t seed = 3;
	double times[2];
	char target[16];

	for (size_t i = 0; i < CONE_COUNT; i++)
		cones[i] = (struct ooze_cone){map_random_point(map, &seed), 137.5 * (double)i, fov,
					      range};
	sides[0].cones = sides[1].cones = cones;
	race((struct job[]){{run_regions, &sides[0], CONE_COUNT},
			    {run_regions, &sides[1], CONE_COUNT}},
	     times);
	require(fabs(sides[0].area / sides[1].area - 1) < 1e-9, "the release has the same areas");
	snprintf(target, sizeof(target), "%gx faster", speedup);
	report((struct result){"ab51ea7", "µs", times[0] / 1e3, times[1] / 1e3, target,
			       1 / speedup},
	       "%g° region%s, %zu walls (%s)", fov,
	       range < LIMIT_COORDINATE ? " of limited range" : "", map->wall_count, map->name);
}

#define FROM(library, function) ((__typeof__(function) *)dlsym(library, #function))

void bench_release(const struct map *map)
{
	void *library = dlopen("tests/bench/sight/release.so", RTLD_NOW);

	require(library, "release.so loads");

	struct side sides[2] = {{map_index(map), .region = ooze_sight_region},
				{.region = FROM(library, ooze_sight_region)}};
	double range = fmin(0.3 * (map->high.x - map->low.x), 60);

	require(FROM(library, ooze_sight_create)(&sides[1].sight) == 0 &&
			FROM(library, ooze_sight_wall_set)(sides[1].sight, "map", map->points,
							   2 * map->wall_count,
							   OOZE_WALL_SEGMENTS) == 0,
		"the map loads in the release");
	race_regions(map, sides, 360, LIMIT_COORDINATE);
	race_regions(map, sides, 70, LIMIT_COORDINATE);
	race_regions(map, sides, 360, range);
	race_regions(map, sides, 70, range);
	ooze_sight_destroy(sides[0].sight);
	FROM(library, ooze_sight_destroy)(sides[1].sight);
	dlclose(library);
}

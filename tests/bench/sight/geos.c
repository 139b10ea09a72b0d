/* The walls are one prepared geometry, which GEOS indexes. */
#include <geos_c.h>
#include <stdlib.h>

#include "daemon/memory.h"
#include "tests/bench/sight/bench.h"

struct geos_map {
	GEOSContextHandle_t context;
	GEOSGeometry *walls;
	const GEOSPreparedGeometry *prepared;
};

static GEOSGeometry *segment(GEOSContextHandle_t context, struct ooze_point from,
			     struct ooze_point to)
{
	const double coordinates[] = {from.x, from.y, to.x, to.y};

	return GEOSGeom_createLineString_r(
		context, GEOSCoordSeq_copyFromBuffer_r(context, coordinates, 2, 0, 0));
}

static void *create(const struct map *map)
{
	struct geos_map *geos = memory_new(sizeof(*geos));
	GEOSGeometry **walls = memory_resize(NULL, map->wall_count, sizeof(void *));

	geos->context = GEOS_init_r();
	for (size_t i = 0; i < map->wall_count; i++)
		walls[i] = segment(geos->context, map->points[2 * i], map->points[2 * i + 1]);
	geos->walls = GEOSGeom_createCollection_r(geos->context, GEOS_MULTILINESTRING, walls,
						  (unsigned)map->wall_count);
	geos->prepared = GEOSPrepare_r(geos->context, geos->walls);
	free(walls);
	return geos;
}

static bool clear(void *finder, const struct line *line)
{
	const struct geos_map *geos = finder;
	GEOSGeometry *ray = segment(geos->context, line->from, line->to);
	bool blocked = GEOSPreparedIntersects_r(geos->context, geos->prepared, ray);

	GEOSGeom_destroy_r(geos->context, ray);
	return !blocked;
}

static void destroy(void *finder)
{
	struct geos_map *geos = finder;

	GEOSPreparedGeom_destroy_r(geos->context, geos->prepared);
	GEOSGeom_destroy_r(geos->context, geos->walls);
	GEOS_finish_r(geos->context);
	free(geos);
}

const struct line_finder geos_finder = {"GEOS", true, create, clear, destroy};

/* Sight worked out the slow way, in integers, sharing nothing with the code under test. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "client/ooze-sight.h"

#define GRID_WALLS_MAX 400

/* Coordinates are below 2^29, so that no product overflows. */
struct grid_point {
	int64_t x;
	int64_t y;
};

struct grid_cone {
	struct grid_point eye;
	int facing; /* in eighths of a turn, as is half the field of view */
	int half_fov;
	int64_t range;
};

struct grid_map {
	size_t count;
	struct grid_point walls[GRID_WALLS_MAX][2];
};

bool oracle_blocks(const struct grid_point wall[2], struct grid_point eye, struct grid_point point);
bool oracle_clear(const struct grid_map *map, struct grid_point eye, struct grid_point point);
enum ooze_sight_reason oracle_explain(const struct grid_map *map, const struct grid_cone *cone,
				      struct grid_point point);

/* These pick among the first `side` multiples of `pitch`. */
struct grid {
	uint64_t seed;
	int64_t side;
	int64_t pitch;
};

int64_t grid_below(struct grid *grid, int64_t bound);
struct grid_point grid_random_point(struct grid *grid);
struct grid_cone grid_random_cone(struct grid *grid);

/* Walls of every kind: long, short, of no length, repeated. */
void grid_random_map(struct grid *grid, size_t count, struct grid_map *map);

/* The same in doubles: each coordinate times `scale`, plus `offset`, both of which must be exact.
 */
struct grid_frame {
	double scale;
	double offset;
};

struct ooze_point frame_point(struct grid_frame frame, struct grid_point point);
struct ooze_cone frame_cone(struct grid_frame frame, const struct grid_cone *cone);

/* The walls are named "map". */
struct ooze_sight *frame_map(struct grid_frame frame, const struct grid_map *map);

/* All that a cone sees, as a fan of pieces round its eye. */
#pragma once

#include "sight/cone.h"
#include "sight/scan.h"

/* All zeroes is empty. One can be used for cone after cone, and keeps its memory. */
struct sight_region {
	struct sight_cone cone;
	struct sight_piece *pieces;
	size_t count;
	size_t capacity;
	double area;
};

void sight_region_finish(struct sight_region *region);

struct sight_survey {
	struct sight_region *region;
	double finest_radians;
	const struct sight_wall *first_wall;
	const struct sight_wall *last_wall;
	struct sight_scan scan;
};

/*
 * Starts to fill a region. The view must last until that is done. For drawing, `finest_radians`
 * lets pieces narrower than that be joined once there are thousands; 0 keeps every one.
 */
void sight_survey_init(struct sight_survey *survey, struct sight_region *region,
		       const struct sight_view *view, const struct sight_cone *cone,
		       double finest_radians);

/* Returns 0 when done, 1 when the budget ran out, or -ENOMEM, which ends the survey. */
int sight_survey_run(struct sight_survey *survey, int64_t *budget);

#define SIGHT_PIECE_VERTICES_MAX 96

/*
 * Writes the vertices that one piece adds to the region's outline, and returns how many. The first
 * piece of a cone with edges begins with the eye. Arcs are cut into steps of a degree at most.
 */
size_t sight_region_vertices(const struct sight_region *region, size_t piece_index,
			     struct sight_point vertices[static SIGHT_PIECE_VERTICES_MAX]);

#include "sight/region.h"

#include <errno.h>
#include <stdlib.h>

#include "sight/exact.h"

#define PIECES_BEFORE_THINNING 2048

/* Ends of neighbouring pieces as near as this, as a share of their distance, are one vertex. */
#define WELD 0x1p-38

void sight_region_finish(struct sight_region *region)
{
	free(region->pieces);
	*region = (struct sight_region){0};
}

void sight_survey_init(struct sight_survey *survey, struct sight_region *region,
		       const struct sight_view *view, const struct sight_cone *cone,
		       double finest_radians)
{
	region->cone = *cone;
	region->count = 0;
	region->area = 0;
	survey->region = region;
	survey->finest_radians = finest_radians;
	survey->first_wall = NULL;
	survey->last_wall = NULL;
	sight_scan_init(&survey->scan, view, cone->eye, cone->range,
			cone->fov < 360 ? cone->facing - cone->fov / 2 : 0, cone->fov);
}

static double radians_between(struct sight_point eye, struct sight_point from,
			      struct sight_point to)
{
	struct sight_point a = sight_minus(from, eye);
	struct sight_point b = sight_minus(to, eye);

	return fabs(atan2(sight_cross(a, b), sight_dot(a, b)));
}

static double area_of(const struct sight_cone *cone, const struct sight_piece *piece)
{
	if (piece->arc)
		return radians_between(cone->eye, piece->from, piece->to) * cone->range *
		       cone->range / 2;
	return sight_cross(sight_minus(piece->from, cone->eye), sight_minus(piece->to, cone->eye)) /
	       2;
}

static void weld(struct sight_point eye, struct sight_point fixed, struct sight_point *loose)
{
	double gap = fabs(loose->x - fixed.x) + fabs(loose->y - fixed.y);

	if (gap <= (fabs(fixed.x - eye.x) + fabs(fixed.y - eye.y)) * WELD)
		*loose = fixed;
}

/*
 * Whether a piece goes straight on from the last. Leaving no vertex there also makes the outline
 * the same whichever of two overlapping walls came first.
 */
static bool continues(const struct sight_wall *last_wall, struct sight_point last_end,
		      const struct sight_wall *wall, struct sight_point start)
{
	if (!wall || !last_wall || wall == last_wall)
		return wall && last_wall;

	const struct sight_segment *line = &last_wall->segment;
	return sight_same_point(last_end, start) &&
	       sight_turn(line->from, line->to, wall->segment.to) == 0 &&
	       sight_turn(line->from, line->to, wall->segment.from) == 0;
}

static bool too_fine(const struct sight_survey *survey, const struct sight_piece *last,
		     const struct sight_piece *piece)
{
	const struct sight_region *region = survey->region;

	return survey->finest_radians > 0 && region->count >= PIECES_BEFORE_THINNING &&
	       radians_between(region->cone.eye, last->from, piece->to) < survey->finest_radians;
}

/* Copied whole, a piece that was just written in parts would stall the processor. */
static int append(struct sight_region *region, struct sight_point from, struct sight_point to,
		  bool arc)
{
	if (region->count == region->capacity) {
		size_t capacity = region->capacity * 2 + 16;
		struct sight_piece *pieces =
			reallocarray(region->pieces, capacity, sizeof(*pieces));
		if (!pieces)
			return -ENOMEM;
		region->pieces = pieces;
		region->capacity = capacity;
	}
	region->pieces[region->count++] = (struct sight_piece){{from.x, from.y}, {to.x, to.y}, arc};
	return 0;
}

static int take_piece(void *data, const struct sight_piece *piece, const struct sight_wall *wall)
{
	struct sight_survey *survey = data;
	struct sight_region *region = survey->region;
	struct sight_point from = {piece->from.x, piece->from.y};

	region->area += area_of(&region->cone, piece);
	if (region->count > 0) {
		struct sight_piece *last = &region->pieces[region->count - 1];
		weld(region->cone.eye, last->to, &from);

		bool straight = continues(survey->last_wall, last->to, wall, from);
		if (straight || too_fine(survey, last, piece)) {
			last->to = piece->to;
			last->arc &= piece->arc;
			survey->last_wall = straight ? wall : NULL;
			return 0;
		}
	} else {
		survey->first_wall = wall;
	}
	survey->last_wall = wall;
	return append(region, from, (struct sight_point){piece->to.x, piece->to.y}, piece->arc);
}

/* A full turn starts and ends at an arbitrary ray, which should leave no mark. */
static void close_circle(const struct sight_survey *survey)
{
	struct sight_region *region = survey->region;
	struct sight_piece *first = region->pieces;
	struct sight_piece *last = &region->pieces[region->count - 1];

	weld(region->cone.eye, first->from, &last->to);
	if (continues(survey->last_wall, last->to, survey->first_wall, first->from)) {
		first->from = last->from;
		region->count--;
	}
}

int sight_survey_run(struct sight_survey *survey, int64_t *budget)
{
	const struct sight_receiver receiver = {take_piece, survey};
	int status = sight_scan_run(&survey->scan, &receiver, budget);

	if (status == 0 && survey->region->cone.fov >= 360 && survey->region->count > 1)
		close_circle(survey);
	return status;
}

/* The vertices strictly between an arc's ends. */
static size_t cut_arc(const struct sight_cone *cone, const struct sight_piece *piece,
		      struct sight_point *vertices)
{
	double radians = sight_min(radians_between(cone->eye, piece->from, piece->to), M_PI / 2);
	size_t steps = (size_t)(radians * (180 / M_PI) * (1 - 0x1p-30)) + 1;
	struct sight_point turn = {cos(radians / (double)steps), sin(radians / (double)steps)};
	struct sight_point step = sight_minus(piece->from, cone->eye);

	for (size_t i = 0; i + 1 < steps; i++) {
		step = (struct sight_point){sight_dot(step, turn), sight_cross(step, turn)};
		vertices[i] = sight_along(cone->eye, step, 1);
	}
	return steps - 1;
}

size_t sight_region_vertices(const struct sight_region *region, size_t piece_index,
			     struct sight_point vertices[static SIGHT_PIECE_VERTICES_MAX])
{
	const struct sight_piece *piece = &region->pieces[piece_index];
	bool has_edges = region->cone.fov < 360;
	size_t count = 0;

	if (piece_index == 0 && has_edges)
		vertices[count++] = region->cone.eye;
	vertices[count++] = piece->from;
	if (piece->arc)
		count += cut_arc(&region->cone, piece, vertices + count);

	bool last = piece_index + 1 == region->count;
	struct sight_point next = last ? region->pieces[0].from : piece[1].from;
	vertices[count] = piece->to; /* kept or not, with no branch to guess */
	return count + ((last & has_edges) | (piece->to.x != next.x) | (piece->to.y != next.y));
}

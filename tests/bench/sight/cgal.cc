/* Triangular expansion with the exact kernel. Finding the eye's face is kept out of the timing. */
#include <CGAL/Arr_segment_traits_2.h>
#include <CGAL/Arr_walk_along_line_point_location.h>
#include <CGAL/Arrangement_2.h>
#include <CGAL/Exact_predicates_exact_constructions_kernel.h>
#include <CGAL/Triangular_expansion_visibility_2.h>
#include <map>
#include <vector>

#include "tests/bench/sight/bench.h"

using kernel = CGAL::Exact_predicates_exact_constructions_kernel;
using arrangement = CGAL::Arrangement_2<CGAL::Arr_segment_traits_2<kernel>>;
using face_handle = arrangement::Face_const_handle;

struct cgal_map {
	arrangement walls;
	face_handle room;
	CGAL::Triangular_expansion_visibility_2<arrangement, CGAL::Tag_false> visibility;
	arrangement output;
	arrangement::Face_handle region;
};

static kernel::Point_2 to_point(ooze_point point)
{
	return {point.x, point.y};
}

static face_handle busiest_face(const arrangement &walls)
{
	std::map<face_handle, size_t> edge_counts;
	face_handle busiest;
	size_t most = 0;

	for (auto edge = walls.halfedges_begin(); edge != walls.halfedges_end(); ++edge) {
		if (!edge->face()->is_unbounded() && ++edge_counts[edge->face()] > most) {
			busiest = edge->face();
			most++;
		}
	}
	return busiest;
}

cgal_map *cgal_create(const map *map)
{
	auto *cgal = new cgal_map;
	std::vector<kernel::Segment_2> segments;

	for (size_t i = 0; i < map->wall_count; i++) {
		kernel::Segment_2 wall(to_point(map->points[2 * i]),
				       to_point(map->points[2 * i + 1]));
		if (!wall.is_degenerate())
			segments.push_back(wall);
	}
	CGAL::insert(cgal->walls, segments.begin(), segments.end());
	cgal->room = busiest_face(cgal->walls);
	cgal->visibility.attach(cgal->walls);
	return cgal;
}

void cgal_destroy(cgal_map *map)
{
	delete map;
}

bool cgal_contains(cgal_map *map, ooze_point eye)
{
	auto place = CGAL::Arr_walk_along_line_point_location<arrangement>(map->walls)
			     .locate(to_point(eye));
	const face_handle *face = boost::get<face_handle>(&place);

	return face && *face == map->room;
}

void cgal_find_region(cgal_map *map, ooze_point eye)
{
	map->region = map->visibility.compute_visibility(to_point(eye), map->room, map->output);
}

double cgal_last_area(const cgal_map *map)
{
	auto first = map->region->outer_ccb();
	auto edge = first;
	kernel::FT twice = 0;

	do {
		const kernel::Point_2 &from = edge->source()->point();
		const kernel::Point_2 &to = edge->target()->point();
		twice += from.x() * to.y() - from.y() * to.x();
	} while (++edge != first);
	return CGAL::to_double(CGAL::exact(twice)) / 2;
}

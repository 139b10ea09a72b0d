#include "sight/index/search.h"

#include <string.h>

#include "sight/exact.h"

#define SEARCH_FUNCTION sight_search_narrow
#include "sight/index/search-vector.h"

/* How far along the line a wall that blocks it is first met, from 0 to 1. */
static double meeting_point(const struct sight_segment *wall, const struct sight_segment *line)
{
	struct sight_point step = sight_minus(line->to, line->from);
	struct sight_point from = sight_minus(wall->from, line->from);
	struct sight_point to = sight_minus(wall->to, line->from);
	struct sight_point along = sight_minus(to, from);
	double slant = sight_cross(step, along);
	double share = slant != 0 ? sight_cross(from, along) / slant
				  : sight_min(sight_dot(from, step), sight_dot(to, step)) /
					    sight_dot(step, step);

	return share > 0 ? sight_min(share, 1) : 0;
}

static bool sorts_before(const struct sight_wall *a, const struct sight_wall *b)
{
	int order = strcmp(a->run->name, b->run->name);

	return order ? order < 0 : a->number < b->number;
}

static void keep_if_nearer(struct sight_search *search, const struct sight_wall *wall)
{
	double at = meeting_point(&wall->segment, &search->line);

	search->work++;
	if (!search->found || at < search->found_at ||
	    (at == search->found_at && sorts_before(wall, search->found))) {
		search->found = wall;
		search->found_at = at;
	}
}

bool sight_search_walls(struct sight_search *search, const struct sight_wall *walls, unsigned bits)
{
	for (; bits; bits &= bits - 1) {
		const struct sight_wall *wall = &walls[__builtin_ctz(bits)];
		search->work++;
		if (!sight_wall_blocks(&wall->segment, &search->line) ||
		    !sight_view_has(search->view, wall))
			continue;
		if (search->any_will_do) {
			search->found = wall;
			return true;
		}
		keep_if_nearer(search, wall);
	}
	return false;
}

static inline const struct sight_wall *find(const struct sight_view *view, struct sight_point from,
					    struct sight_point to, bool any_will_do,
					    int64_t *budget)
{
	struct sight_search search = {view, {from, to}, any_will_do, NULL, 0, 0};
	void (*run)(struct sight_search *, struct sight_point, struct sight_point) =
		sight_search_narrow;

#ifdef __x86_64__
	if (__builtin_cpu_supports("avx2"))
		run = sight_search_avx2;
#endif
	run(&search, from, to);
	*budget -= search.work;
	return search.found;
}

bool sight_view_clear(const struct sight_view *view, struct sight_point from, struct sight_point to,
		      int64_t *budget)
{
	return !find(view, from, to, true, budget);
}

const struct sight_wall *sight_view_blocker(const struct sight_view *view, struct sight_point from,
					    struct sight_point to, int64_t *budget)
{
	return find(view, from, to, false, budget);
}

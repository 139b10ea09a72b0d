/* Looking for the walls that block a line. */
#pragma once

#include "sight/index/view.h"

struct sight_search {
	const struct sight_view *view;
	struct sight_segment line;
	bool any_will_do; /* otherwise the nearest is wanted */
	const struct sight_wall *found;
	double found_at;
	int64_t work;
};

/* Tests exactly those of a leaf's walls that have a bit. Returns whether the search is over. */
bool sight_search_walls(struct sight_search *search, const struct sight_wall *walls, unsigned bits);

/* The line's ends are given again, so that they can stay in registers. */
void sight_search_narrow(struct sight_search *search, struct sight_point from,
			 struct sight_point to);
void sight_search_avx2(struct sight_search *search, struct sight_point from, struct sight_point to);

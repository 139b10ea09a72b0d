/* The regions of the cones that are drawn. They are worked out only when a frame asks for them. */
#pragma once

#include "daemon/scene/sight/cone-state.h"

/* Set `states`, and zero the rest. */
struct cone_regions {
	struct cone_states *states;
	struct cone_state *next; /* to have its turn; NULL for the first */

	/* The one that the last slice left unfinished, if `cone` is not NULL. */
	struct cone_state *cone;
	struct sight_view *view;
	struct sight_region region;
	struct sight_survey survey;
};

/* Call before a cone's state is destroyed. */
void cone_regions_forget(struct cone_regions *regions, const struct cone_state *cone);

/* Returns whether every region is up to date. */
bool cone_regions_work(struct cone_regions *regions, int64_t *budget);

/* Whether it is shown, and can reach the screen. Only then is its region kept up to date. */
bool cone_region_is_wanted(const struct cone_state *cone);

/* Whether its region is behind, or visibly turns. */
bool cone_region_is_changing(const struct cone_regions *regions, const struct cone_state *cone);

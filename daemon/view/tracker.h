/*
 * Follows each placed object from one layout to the next: whether it is on show, how far it has
 * faded, and which panel holds it. It goes by name, so a new object takes over the fade of an old
 * one. An object that is removed while it has a fade stays on the screen as a copy.
 */
#pragma once

#include "daemon/view/place.h"

struct tracker *tracker_create(void);
void tracker_destroy(struct tracker *tracker);

/* Fills in the layout, but for where its objects are. */
void tracker_update(struct tracker *tracker, const struct scene *scene,
		    const struct layout_query *query, struct view_layout *layout);

struct placed *tracker_find(const struct tracker *tracker, enum placed_kind kind, const char *name);

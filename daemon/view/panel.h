/*
 * A panel is a box that lays out what is in it, in a row or a column. With no size it fits its
 * contents. If those are too wide, words wrap and then rows do; if they are still too large, they
 * all shrink.
 */
#pragma once

#include "daemon/view/place.h"

/* `tree` is a panel that is in no other, and then all that is inside it, outer before inner. */
void panel_measure(struct placed **tree, size_t count, const struct measurer *measurer);

/* Sets the centres of its contents from its own. */
void panel_arrange(struct placed *panel);

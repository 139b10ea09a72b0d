/*
 * Timers and gauges at one anchor stand in rows, in order of name, and shrink until all of them
 * fit. At `left` and `right` a row holds as few as will do, which makes a column. Those that are
 * protected are placed first and by themselves, so that no other can move or shrink them.
 */
#pragma once

#include "daemon/view/place.h"

/* They are measured already, and may be at any anchors. It sorts the list. */
void line_up(struct placed_list *list, const struct measurer *measurer);

/* Timers, gauges, text, pictures and boxes: the view places them, and their looks draw them. */
#pragma once

#include "daemon/render/looks/sketch.h"

/* Has the view lay the scene out, with the sketch's sprites. It adds no figures. */
const struct view_layout *stack_lay_out(struct sketch *sketch, const struct layout_query *query);

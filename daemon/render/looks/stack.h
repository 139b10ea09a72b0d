/* Timers, gauges, text, pictures and boxes: where each is, and their one order of z. */
#pragma once

#include "daemon/render/looks/sketch.h"

/* Where widgets are, or would be if they were shown. It adds no figures. */
void stack_locate(struct sketch *sketch, const struct object *const *widgets, size_t count,
		  struct box *boxes);

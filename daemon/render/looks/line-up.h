#pragma once

#include "daemon/render/looks/place.h"

/* Sets the centres of timers and gauges that share an anchor and an area; a crowd shrinks to fit.
 */
void line_up(struct sketch *sketch, struct placed *timers, size_t count);

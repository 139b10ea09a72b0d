#pragma once

#include "daemon/render/looks/place.h"

/* A gauge is drawn as a timer that stands still. */
extern const struct look timer_look;
extern const struct look gauge_look;

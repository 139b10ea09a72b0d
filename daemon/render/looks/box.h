#pragma once

#include "daemon/render/looks/place.h"

extern const struct look box_look;

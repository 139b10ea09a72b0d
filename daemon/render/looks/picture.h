#pragma once

#include "daemon/render/looks/place.h"

extern const struct look picture_look;

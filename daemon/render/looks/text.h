#pragma once

#include "daemon/render/looks/place.h"

extern const struct look text_look;

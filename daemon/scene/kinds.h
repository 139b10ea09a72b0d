/* The table of kinds, for scene_create(). */
#pragma once

#include "daemon/scene/scene.h"

extern const struct scene_kind *const scene_kinds[];

/*
 * Starts each animation and slideshow when its picture comes on show, and emits `picture.ended`.
 * It has no objects of its own, and does nothing while no picture moves.
 */
#pragma once

#include "daemon/scene/scene.h"

extern const struct scene_kind playback_kind;

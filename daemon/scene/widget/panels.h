/* What a request may ask of panels and presses. The view lays them out. */
#pragma once

#include "daemon/scene/scene.h"
#include "protocol/options.h"

/*
 * Checks `in`, `modal` and `during` among the options, whose table begins with those of placement.
 * `boxes` is the name or the pattern that they are for, if they are for boxes, or else NULL.
 */
int panels_check(const struct scene *scene, const char *boxes, const struct options *options,
		 struct problem *problem);

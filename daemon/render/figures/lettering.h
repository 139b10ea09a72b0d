/* The figure of a line in the built-in typeface, with an outline. */
#pragma once

#include "daemon/render/figures/figures.h"

struct lettering_look {
	struct spot center;
	float height;
	float outline;
	uint32_t pixel;
	uint32_t outline_pixel;
};

void lettering_add(struct figures *figures, struct lettering_look look, const char *text);

/* The figure of a goo: a union of discs, over the same union grown by an outline. */
#pragma once

#include "daemon/render/figures/figures.h"

struct blob_look {
	float outline;
	float squash; /* each disc is this much wider, and flatter by as much */
	uint32_t body_pixel;
	uint32_t outline_pixel;
};

struct blob_disc {
	struct spot center;
	float radius;
};

/* Returns the discs, for the caller to fill in. */
struct blob_disc *blob_add(struct figures *figures, struct blob_look look, size_t count);

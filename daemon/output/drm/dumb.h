/* A dumb buffer with its framebuffer, and the surface through which it is painted. */
#pragma once

#include "daemon/output/drm/card.h"
#include "daemon/output/surface.h"

/* All zeroes is none. */
struct dumb {
	uint32_t handle;
	uint32_t framebuffer_id;
	uint32_t stride;
	uint64_t size;
	uint32_t crtc_id;
	struct layout layout;
	pixman_box32_t area; /* where on the CRTC it goes */
};

/* The buffer starts transparent. */
int dumb_create(const struct card *card, uint32_t crtc_id, const struct layout *layout,
		pixman_box32_t area, uint32_t format, struct dumb *dumb);

/* Takes it off whatever plane shows it, which needs no authority. */
void dumb_destroy(const struct card *card, struct dumb *dumb);

int dumb_map(const struct card *card, const struct dumb *dumb, struct surface **surface);

bool dumb_fits(const struct dumb *dumb, uint32_t crtc_id, const struct layout *layout);

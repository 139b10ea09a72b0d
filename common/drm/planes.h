/* What a card's planes can do. This uses libdrm alone, so that the doctor can share it. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define PLANES_MAX 64 /* the kernel's own limit */

enum plane_property {
	PROPERTY_FB_ID,
	PROPERTY_CRTC_ID,
	PROPERTY_SRC_X,
	PROPERTY_SRC_Y,
	PROPERTY_SRC_W,
	PROPERTY_SRC_H,
	PROPERTY_CRTC_X,
	PROPERTY_CRTC_Y,
	PROPERTY_CRTC_W,
	PROPERTY_CRTC_H,
	/* A plane may lack these, and an earlier program may have left them at any value. */
	PROPERTY_BLEND,
	PROPERTY_ALPHA,
	PROPERTY_ROTATION,
	PROPERTY_ZPOS,
	PROPERTY_COUNT,
};

struct plane {
	uint32_t id;
	uint64_t type; /* DRM_PLANE_TYPE_* */
	uint32_t possible_crtcs;
	bool takes_argb; /* linear ARGB8888 */
	bool has_zpos;
	uint64_t zpos;
	uint32_t properties[PROPERTY_COUNT]; /* ids; 0 where absent or immutable */
	uint64_t values[PROPERTY_COUNT];     /* what the optional ones should be set to */
};

struct planes {
	struct plane items[PLANES_MAX];
	size_t count;
};

/* The descriptor should have the universal planes capability, and the atomic one if it can. */
void planes_read(int card, struct planes *planes);

const struct plane *planes_find(const struct planes *planes, uint32_t id);

bool plane_is_above(const struct plane *plane, uint64_t zpos, const struct plane *other,
		    uint64_t other_zpos);

/* Whether the plane, as it is or at its highest zpos, lies above the CRTC's primary plane. */
bool plane_is_above_primary(const struct planes *planes, const struct plane *plane,
			    unsigned crtc_index, bool raised);

/* Lists the planes that could carry the overlay on a CRTC, topmost first; returns how many. */
size_t planes_rank(const struct planes *planes, unsigned crtc_index,
		   const struct plane *ranked[PLANES_MAX]);

/*
 * The daemon's plane: which one it is, its buffer, and the right to place it. A plane that shows
 * another's framebuffer is never touched, and no commit is made that did not pass TEST_ONLY.
 */
#pragma once

#include "daemon/output/drm/devices.h"
#include "daemon/output/drm/dumb.h"
#include "daemon/output/drm/leases.h"

/* All zeroes is off. */
struct overlay {
	struct leases leases;
	struct lease *lease; /* awake and holding `plane`, as of the last look */
	const struct plane *plane;
	int candidate_count;
	uint32_t refused_plane_id;
	struct dumb dumb;
	bool taken; /* placed as master */
};

void overlay_finish(struct overlay *overlay, const struct card *card);

/* Chooses the plane, and fills in what the state says of it, its buffer and its lease. */
void overlay_observe(struct overlay *overlay, const struct devices *devices,
		     const struct layout *layout, struct display_state *seen);

/* Asks ooze-lease for the chosen plane, giving up once `cancel` is readable. */
int overlay_lease(struct overlay *overlay, const struct devices *devices, int cancel);

/* Makes the buffer and its surface, unless there is one, in which case `surface` is untouched. */
int overlay_prepare(struct overlay *overlay, const struct devices *devices,
		    const struct layout *layout, struct surface **surface);

/* Carries out ACTION_TEST, ACTION_PLACE or ACTION_TAKE with the prepared buffer. */
int overlay_commit(struct overlay *overlay, const struct devices *devices, enum action action);

void overlay_flush(const struct overlay *overlay);
enum authority overlay_authority(const struct overlay *overlay);

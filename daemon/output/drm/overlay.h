/*
 * The daemon's plane: which one it is, its buffer, and the right to place it. A plane that shows
 * another's framebuffer is never touched, and no commit is made that did not pass TEST_ONLY.
 * The buffer holds the whole crop, and the plane may show only a part of it, so a resize is one
 * commit and no redraw.
 */
#pragma once

#include "daemon/output/drm/devices.h"
#include "daemon/output/drm/dumb.h"
#include "daemon/output/drm/leases.h"

/* A commit, in all that decides whether the driver takes it. */
struct placement {
	uint32_t plane_id;
	uint32_t crtc_id;
	int mode_width;
	int mode_height;
	pixman_box32_t area; /* a part of the buffer's, in the device's pixels */
};

/* All zeroes is off. */
struct overlay {
	pixman_box32_t wanted; /* the area that would hold what is shown, or what last was */
	pixman_box32_t placed;
	uint64_t placed_zpos;
	struct {
		struct placement placement;
		uint64_t lease_serial;
		int error;
		bool raised;
	} last_test;
	struct leases leases;
	struct lease *lease; /* awake and holding `plane`, as of the last look */
	const struct plane *plane;
	int candidate_count;
	uint32_t refused_plane_id;
	struct dumb dumb;
	bool taken; /* placed as master */
};

void overlay_finish(struct overlay *overlay, const struct card *card);

/*
 * Chooses the plane, and fills in what the state says of it, its buffer and its lease. `box` is
 * what it should cover, as the viewer sees it.
 */
void overlay_observe(struct overlay *overlay, struct devices *devices, const struct layout *layout,
		     pixman_box32_t box, struct display_state *seen);

/* Asks ooze-lease for the chosen plane, giving up once `cancel` is readable. */
int overlay_lease(struct overlay *overlay, const struct devices *devices, int cancel);

/* Makes the buffer and its surface, unless there is one, in which case `surface` is untouched. */
int overlay_prepare(struct overlay *overlay, const struct devices *devices,
		    const struct layout *layout, struct surface **surface);

/* Carries out ACTION_TEST, ACTION_PLACE or ACTION_TAKE with the prepared buffer. */
int overlay_commit(struct overlay *overlay, const struct devices *devices, enum action action);

void overlay_flush(const struct overlay *overlay, const struct card *card);
enum authority overlay_authority(const struct overlay *overlay);

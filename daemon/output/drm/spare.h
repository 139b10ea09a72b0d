/*
 * A spare screen: a monitor that no program uses, on a card that another program may own. The
 * daemon borrows its connector and a CRTC, and puts a buffer of its own on the primary plane, with
 * one commit. That buffer belongs to the daemon's own descriptor, so it outlives the lease and the
 * program. The plane policy decides for it as for an overlay plane.
 */
#pragma once

#include "daemon/output/drm/devices.h"
#include "daemon/output/drm/dumb.h"
#include "daemon/output/drm/leases.h"

/* All zeroes is dark. */
struct spare {
	struct plane_policy policy;
	struct lease_request wanted; /* as of the last look; `plane` is 0 if there is no CRTC */
	struct lease *lease;         /* awake and holding those */
	struct dumb dumb;
	bool needs_flush; /* the driver must be told of new pixels, which takes a lease */
	bool unflushed;
};

void spare_finish(struct spare *spare, const struct card *card);

/* Whether the screen must be had in this way, and not by a plane or the card's fbdev. */
bool spare_is_wanted(const struct spare *spare, const struct devices *devices,
		     const struct output_settings *settings);

/* Chooses the CRTC, and fills in all of the state but its obstacle. */
void spare_observe(struct spare *spare, const struct devices *devices, struct leases *leases,
		   const struct layout *layout, struct display_state *seen);

/* Carries out ACTION_PLACE or ACTION_TAKE. If it succeeds there is a new `surface`. */
int spare_commit(struct spare *spare, const struct devices *devices,
		 const struct output_settings *settings, enum action action,
		 struct surface **surface);

void spare_flush(struct spare *spare);

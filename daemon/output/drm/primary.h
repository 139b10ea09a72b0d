/* output=primary: the daemon is master, and draws alone on black. No other program can start. */
#pragma once

#include "daemon/output/drm/devices.h"
#include "daemon/output/drm/dumb.h"

/* All zeroes holds nothing. */
struct primary {
	bool is_master;
	int master;
	struct dumb dumb;
	int64_t retry_ns;
};

void primary_finish(struct primary *primary, const struct card *card);

/*
 * Takes the display if it is free, and sets the monitor's preferred mode if that is not yet done,
 * in which case there is a new `surface`. Returns why nothing can be seen, or REASON_NONE.
 */
enum reason primary_keep(struct primary *primary, const struct devices *devices,
			 const struct output_settings *settings, int64_t now_ns,
			 struct surface **surface);

void primary_flush(const struct primary *primary);

/* The mode of the kernel's command line, else the monitor's own. NULL if there is none. */
drmModeModeInfo *primary_preferred_mode(const drmModeConnector *connector);

/* Replaces `dumb` with a black buffer, and shows that on the head. `authority` may be a lease. */
int primary_set_mode(const struct devices *devices, const struct output_settings *settings,
		     int authority, uint32_t crtc_id, drmModeModeInfo *mode, struct dumb *dumb,
		     struct surface **surface);

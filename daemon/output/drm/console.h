/*
 * Telling whether a framebuffer on the screen is the console's, that is, the fbdev's. The kernel
 * does not say which one that is, but it always exists. So it is among those that had the fbdev's
 * size when they were first listed, and it is known once all the others have gone.
 *
 * Until then, one that was on the screen under a master is taken for a program's. That doubt ends
 * with the others: the console itself stays on the screen while a program starts.
 */
#pragma once

#include "daemon/output/drm/card.h"
#include "daemon/output/fbdev/fbdev.h"

#define CONSOLE_CANDIDATES_MAX 16

/* All zeroes knows nothing yet. */
struct console {
	struct console_candidate {
		uint32_t framebuffer_id;
		bool seen_under_master;
	} candidates[CONSOLE_CANDIDATES_MAX];
	size_t count;
	uint32_t searched_id; /* what was on the screen at the last search */
};

bool console_is_shown(struct console *console, const struct card *card, const struct fbdev *fbdev,
		      uint32_t framebuffer_id, bool has_master);

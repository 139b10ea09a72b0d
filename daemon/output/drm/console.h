/*
 * Telling whether a framebuffer on the screen is the fbdev's. The kernel does not say which one
 * that is, but it never goes away: if only one framebuffer has the fbdev's shape, that is it.
 */
#pragma once

#include "daemon/output/drm/card.h"
#include "daemon/output/fbdev/fbdev.h"

#define CONSOLE_SUSPECTS 4

/* All zeroes knows nothing yet. */
struct console {
	uint32_t framebuffer_id;
	uint32_t searched_id;                    /* what was on the screen at the last search */
	uint32_t programs_ids[CONSOLE_SUSPECTS]; /* lately seen under a master */
	unsigned next_suspect;
};

bool console_is_shown(struct console *console, const struct card *card, const struct fbdev *fbdev,
		      uint32_t framebuffer_id, bool has_master);

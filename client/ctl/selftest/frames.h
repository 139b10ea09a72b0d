/* Counting another program's frames, from outside. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#define FRAMES_SLICES 6
#define FRAMES_SLICE_MS 500

struct frames {
	int total;
	int typical; /* in the median slice, which one hiccup does not move */
	int refresh_hz;
	bool overlay_was_on;
};

/*
 * Watches a CRTC for all the slices. `card` needs the universal planes capability.
 * Returns false if the card went away or the screen went off.
 */
bool frames_count(int card, uint32_t crtc_id, uint32_t overlay_plane_id, struct frames *frames);

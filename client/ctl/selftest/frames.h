/* Counting another program's frames, from outside. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#define FRAMES_COUNT_MS 3000

struct frames {
	int total;
	int refresh_hz;
	bool overlay_was_on;
};

/*
 * Watches a CRTC for FRAMES_COUNT_MS. `card` needs the universal planes capability.
 * Returns false if the card went away or the screen went off.
 */
bool frames_count(int card, uint32_t crtc_id, uint32_t overlay_plane_id, struct frames *frames);

enum frames_verdict {
	FRAMES_KEPT,
	FRAMES_LOST,
	FRAMES_TOO_FEW,
	FRAMES_UNSTEADY, /* the second count is the higher by too much to compare them */
};

/* Compares the totals without the pattern and with it. */
enum frames_verdict frames_judge(int without, int with);

/*
 * One look at the display: read its state, ask the plane policy what to do, do it, and read again
 * until there is nothing to do; then report. It may block, so it runs on the display thread.
 *
 * A report says that the overlay is visible only from a state that was read after the last action.
 * At most one surface is out at a time: the plane's, the fbdev's or a primary plane's.
 */
#pragma once

#include "daemon/output/drm/overlay.h"
#include "daemon/output/drm/primary.h"
#include "daemon/output/drm/spare.h"

/* All zeroes, but for the first four members, is a new one. */
struct display_loop {
	void (*post_report)(void *data, const struct report *report);
	void (*post_surface)(void *data, struct surface *surface); /* gives it away; may be NULL */
	void *data;
	int cancel; /* readable once the daemon is ending */

	struct output_settings settings;
	struct devices devices;
	struct overlay overlay;
	struct primary primary;
	struct spare spare;
	bool is_spare; /* as of the last look */
	struct plane_policy policy;
	struct report report;
	uint64_t mapped_revision; /* of the fbdev, while the surface is its; else 0 */
	struct layout mapped_layout;
	pixman_box32_t cells;  /* of the layout; those in which something is shown, or last was */
	uint64_t lease_serial; /* of the lease at the last look; 0 for none */
	bool must_rescan;
	int64_t thorough_ns;
};

void display_loop_finish(struct display_loop *display);

void display_loop_configure(struct display_loop *display, const struct output_settings *settings);

/* Takes over the descriptor. Fails unless it is a live lease of what the screen needs. */
int display_loop_lend(struct display_loop *display, int lease);

/* The card was opened or closed, or with `plugged`, a device changed. Returns when to look. */
int64_t display_loop_notice(struct display_loop *display, bool plugged);

/* Whether the plane covers only the cells in which something is shown. */
bool display_loop_crops(const struct display_loop *display);

/* `cells` is empty if nothing is shown. Returns when to look again, or NEVER. */
int64_t display_loop_look(struct display_loop *display, pixman_box32_t cells, bool asked);

void display_loop_flush(struct display_loop *display);

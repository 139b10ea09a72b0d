/* The display's thread at work: it looks at the hardware, and does what the keeper decides. */
#pragma once

#include "daemon/output/overlay.h"
#include "daemon/output/primary.h"

struct scanout_listener {
	void (*report)(void *data, const struct report *report);
	void (*surface)(void *data, struct surface *surface); /* gives it away; NULL for none */
};

struct scanout {
	const struct scanout_listener *listener;
	void *data;
	int cancel; /* readable once the daemon is ending */
	struct output_settings settings;
	struct devices devices;
	struct overlay overlay;
	struct primary primary;
	struct keeper keeper;
	struct report report;
	uint64_t mapped_revision; /* of the fbdev, while the surface is its; else 0 */
	struct layout mapped_layout;
	bool must_rescan;
	int64_t thorough_ns;
};

void scanout_init(struct scanout *scanout, const struct scanout_listener *listener, void *data,
		  int cancel);
void scanout_finish(struct scanout *scanout);

void scanout_configure(struct scanout *scanout, const struct output_settings *settings);

/* Takes over the descriptor. */
void scanout_lend(struct scanout *scanout, int lease);

/* The card was opened or closed, or with `plugged`, a device changed. Returns when to look. */
int64_t scanout_hint(struct scanout *scanout, bool plugged);

/* Returns when to look again, or NEVER. */
int64_t scanout_look(struct scanout *scanout, bool shown, bool asked);

void scanout_flush(const struct scanout *scanout);

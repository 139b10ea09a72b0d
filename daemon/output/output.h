/*
 * Where frames go. Every call here is made on the loop's thread, and none but output_create() and
 * output_destroy() waits for a device.
 */
#pragma once

#include <uv.h>

#include "daemon/output/report.h"
#include "daemon/output/settings.h"
#include "daemon/render/raster/frame.h"

struct output;

struct output_status {
	const char *kind; /* drm, fbdev, primary, headless or none */
	bool visible;
	const char *reason; /* a word; "none" while visible */
	struct screen screen;
	int rotate;
};

/* Called from the loop, never from within a call below. */
struct output_listener {
	void (*changed)(void *data); /* output_status() has changed */
	void (*frame)(void *data);   /* draw now, and call output_present() */
};

/*
 * Returns once the card is open and its master dropped, and the screen's size is known. Having no
 * display is no error: the status says so.
 */
int output_create(uv_loop_t *loop, const struct output_settings *settings,
		  const struct output_listener *listener, void *data, struct output **created,
		  struct problem *problem);

/* Takes the overlay off the screen. The loop must run once more, to free the handles. */
void output_destroy(struct output *output);

void output_configure(struct output *output, const struct output_settings *settings);

const struct output_status *output_status(const struct output *output);

/* Asks for one call of the listener's frame(), at the display's pace. */
void output_request_frame(struct output *output);

/* Must follow every draw, since the frame's pixels are read until the next one. */
void output_present(struct output *output, const struct frame *frame);

/* While nothing is shown nothing is polled, so the truth takes a fresh look at the hardware. */
struct inspection {
	void (*finished)(void *data);
	void *data;
	bool done;

	uint64_t serial;
	struct inspection *next;
};

/*
 * Either sets `done` at once, or sets it later and calls finished(). `lease` is -1, or a lent DRM
 * lease to try first, which the output now owns.
 */
void output_inspect(struct output *output, struct inspection *inspection, int lease);
void output_forget_inspection(struct output *output, struct inspection *inspection);

/* All that is known of the display. */
const struct report *output_report(const struct output *output);

/*
 * Where frames go: to whichever backend has the best screen.
 * Every call here is made on the loop's thread, and none but output_create() and
 * output_destroy() waits for a device.
 */
#pragma once

#include "daemon/output/backend.h"

struct output;

/* Called from the loop, never from within a call below. */
struct output_listener {
	void (*changed)(void *data); /* output_status() has changed */
	void (*frame)(void *data);   /* draw now, and call output_present() when done */
	void (*pointer)(void *data, const struct session_pointer *pointer);
};

/*
 * With `wait`, returns once the card is open and its master dropped, and the screen's size is
 * known. Having no display is no error: the status says so.
 */
struct output *output_create(uv_loop_t *loop, const struct output_settings *settings, bool wait,
			     const struct output_listener *listener, void *data);

/* Takes the overlay off the screen. The loop must run once more, to free the handles. */
void output_destroy(struct output *output);

void output_configure(struct output *output, const struct output_settings *settings);

/* As of the listener's last changed(), which follows the route, reason, layout and pointer only. */
const struct report *output_status(const struct output *output);

/* Asks for one call of the listener's frame(), at the display's pace. */
void output_request_frame(struct output *output);

/* Must follow every draw, since outputs wait for it to read the frame's pixels again. */
void output_present(struct output *output, const struct frame *frame);

/* The backend that has these operations; with NULL, the active one. */
struct backend *output_backend(const struct output *output, const struct backend_ops *ops);

/* Either sets `done` at once, or sets it later and calls finished(). */
void inspection_begin(struct inspection *inspection, struct backend *backend);

/* Must follow, done or not. Closes a lease that nobody took. */
void inspection_end(struct inspection *inspection);

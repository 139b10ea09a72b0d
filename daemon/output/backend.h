/*
 * What an output must do. Every backend exists for the daemon's whole life and keeps its report
 * true; the one with the highest precedence is active, or of equals the first in the table in
 * output.c, and only that one is given frames. But a window that prefers a plane gives way to one.
 *
 * No call tells a backend that it is active. One that loses the overlay is presented a last, blank
 * frame, and one that gains it a frame that is damaged all over. All calls are made on the loop's
 * thread, and only start() and finish() may wait for a device.
 */
#pragma once

#include <sys/queue.h>
#include <uv.h>

#include "daemon/output/report.h"
#include "daemon/render/raster/frame.h"
#include "protocol/window.h"

enum precedence {
	PRECEDENCE_NONE,    /* the settings rule it out, or it has nothing to offer */
	PRECEDENCE_WAITING, /* it has no screen, and its report says why */
	PRECEDENCE_PREVIEW,
	PRECEDENCE_SCREEN,
	PRECEDENCE_SESSION,
};

/* A window's cursor, contact or activity, in the screen's coordinates. */
struct session_pointer {
	enum window_message_type type;
	unsigned slot; /* of a contact, as is the next */
	enum window_phase phase;
	double x;
	double y;
	bool pressed;
	bool counts_as_input;
};

/* The first member of a backend's own struct, which starts as zeroes but for what output.c sets. */
struct backend {
	enum precedence precedence;
	struct report report;

	/* Set by output.c. */
	const struct backend_ops *ops;
	uv_loop_t *loop;
	const struct output_settings *settings;
	uv_async_t *changed; /* send it, from any thread, after a change to the first two */
	void (*draw)(struct backend
			     *backend); /* answers request_frame(), by a present(), then or later */
	void (*point)(struct backend *backend, const struct session_pointer *pointer);
	bool active; /* changes only just after dispatch() */
};

/* While nothing is shown nothing is polled, so the truth takes a fresh look at the hardware. */
struct inspection {
	void (*finished)(void *data);
	void *data;
	int lease; /* -1, or a lent DRM lease to try first; the backend that takes it leaves -1 */
	int lend_error;
	bool done;

	bool begun;
	LIST_ENTRY(inspection) link; /* in the backend's list, until done */
};

struct backend_ops {
	size_t size; /* of the backend's own struct */
	void (*init)(struct backend *backend);
	void (*finish)(struct backend *backend);
	void (*configure)(struct backend *backend); /* after init(), and each change of settings */
	void (*request_frame)(struct backend *backend); /* call draw() once, later, at your pace */
	void (*present)(struct backend *backend, const struct frame *frame);

	/* The rest may be NULL. */
	void (*start)(struct backend *backend);    /* waits for the first report, at start-up */
	void (*dispatch)(struct backend *backend); /* on the loop, after `changed` was sent */
	void (*inspect)(struct backend *backend, struct inspection *inspection);
};

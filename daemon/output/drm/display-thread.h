/*
 * The thread that runs the display loop. Any KMS call can wait seconds for another program's
 * modeset, and older kernels tie master rights to the thread that opened the card, so this one
 * thread does both. The calls below only leave it orders, or take its news, under a lock that is
 * never held across a call to a device.
 */
#pragma once

#include <uv.h>

#include "daemon/output/report.h"
#include "daemon/output/surface.h"

struct display_thread;

struct display_news {
	bool report_changed;
	struct report report;
	bool surface_changed;
	struct surface *surface; /* now the taker's; NULL for none */
	bool inspected;          /* the report is from after display_thread_inspect() */
	int lend_error;
};

/* `notify` is sent whenever there is news. Logs and returns NULL on failure. Configure it next. */
struct display_thread *display_thread_create(uv_async_t *notify);

/* Waits until the overlay is off the screen. Takes NULL. */
void display_thread_destroy(struct display_thread *thread);

/* Waits for the first look at the hardware, but not for ever. */
void display_thread_await_report(struct display_thread *thread);

struct display_news display_thread_take_news(struct display_thread *thread);

void display_thread_configure(struct display_thread *thread,
			      const struct output_settings *settings);
/* Takes the result of layout_find_cells(). */
void display_thread_set_shown(struct display_thread *thread, pixman_box32_t cells);
void display_thread_flush(struct display_thread *thread);

/* Not again before the news says `inspected`. `lease` is -1, or becomes the thread's. */
void display_thread_inspect(struct display_thread *thread, int lease);

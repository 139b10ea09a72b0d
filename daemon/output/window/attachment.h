/*
 * The daemon's end of protocol/window.h: one attached window, which is not trusted.
 *
 * Nothing here waits for it. Its memory is the daemon's own and cannot be resized, is never read,
 * and is emptied when the window loses the overlay, so a window that keeps it keeps no pages of
 * ours. At most one frame is on its way. A window that breaks the protocol is dropped.
 */
#pragma once

#include <sys/queue.h>
#include <uv.h>

#include "daemon/output/surface.h"
#include "protocol/window.h"

struct attachment;

/* Called from the loop. Only lost() may destroy the attachment, and it must. */
struct attachment_listener {
	void (*changed)(struct attachment *attachment); /* its state, or `stalled` */
	void (*done)(struct attachment *attachment);    /* it is no longer `busy` */
	void (*input)(struct attachment *attachment, const struct window_message *message);
	void (*lost)(struct attachment *attachment);
};

struct attachment {
	enum window_kind kind;
	struct window_state state; /* checked; its width is 0 until the window has sent one */
	bool busy;                 /* it has not answered the last frame */
	bool stalled;              /* nor for too long */

	/* For whoever made it. */
	void *data;
	bool trusted;
	LIST_ENTRY(attachment) link;

	/* The rest is private. */
	const struct attachment_listener *listener;
	int socket;
	int memory;
	uv_poll_t *poll;
	uv_timer_t *deadline;
	uv_timer_t *repeat;
	pixman_region32_t input_region;
	struct surface *surface; /* NULL unless it has the overlay */
	pixman_region32_t unpainted;
	pixman_region32_t painted; /* holds all of the memory that is not transparent */
	bool needs_reset;
	bool told_standby;
};

/* Takes over `socket`, also if it fails. */
int attachment_create(uv_loop_t *loop, enum window_kind kind, int socket,
		      const struct attachment_listener *listener, struct attachment **created,
		      struct problem *problem);
void attachment_destroy(struct attachment *attachment);

/* Gives it the overlay with this layout, or with NULL takes the overlay away. */
void attachment_set_layout(struct attachment *attachment, const struct layout *layout);

/* In the window's pixels. It is sent if it has changed, and repeated while it is not empty. */
void attachment_set_input_region(struct attachment *attachment, pixman_region32_t *region);

void attachment_add_damage(struct attachment *attachment, const pixman_region32_t *damage);

/*
 * Paints and sends what the window lacks of `frame`, unless it is busy. With `probe` it sends a
 * frame even if nothing has changed. Returns whether it sent one.
 */
bool attachment_send(struct attachment *attachment, const struct frame *frame, bool probe);

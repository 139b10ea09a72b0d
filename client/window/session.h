/* A window in a Wayland or X11 session. Each of the four types embeds this, as its first member. */
#pragma once

#include "client/window/arguments.h"
#include "client/window/channel.h"

struct session {
	const struct session_type *type;
	const struct arguments *arguments; /* these three outlast the session */
	struct picture *picture;
	struct channel *channel;

	/* What the loop sleeps on, and what woke it: the connection, and another fd or -1. */
	struct pollfd waits[2];
	bool ended; /* the user has closed the window, or the session is over */
};

struct session_type {
	size_t size; /* of the whole struct, which is otherwise zeroed */

	/* -ENOTSUP means that this session can never show the window. */
	int (*init)(struct session *session, struct problem *problem);

	/*
	 * Takes the session's events, draws what is due, and flushes. It is called whenever the
	 * loop wakes, and may lower `wake_ns`.
	 */
	int (*update)(struct session *session, int64_t *wake_ns, struct problem *problem);

	/* Also after an init() that failed. */
	void (*finish)(struct session *session);
};

extern const struct session_type wayland_overlay; /* a layer-shell surface */
extern const struct session_type wayland_preview; /* an ordinary xdg-shell window */
extern const struct session_type x11_overlay;     /* an override-redirect window */
extern const struct session_type x11_preview;     /* an ordinary window */

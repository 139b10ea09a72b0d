/* A window in a Wayland or X11 session. Each of the four kinds embeds this, as its first member. */
#pragma once

#include "client/window/arguments.h"
#include "client/window/channel.h"

struct session;

struct session_operations {
	/*
	 * Takes the session's events, draws what is due, and flushes. It is called whenever the
	 * loop wakes, and may lower `wake_ns`.
	 */
	int (*update)(struct session *session, int64_t *wake_ns, struct problem *problem);
	void (*destroy)(struct session *session);
};

struct session {
	const struct session_operations *operations;

	/* What the loop sleeps on, and what woke it: the connection, and another fd or -1. */
	struct pollfd waits[2];
	bool ended; /* the user has closed the window, or the session is over */
};

/* What a session is made from. All of it outlasts the session. */
struct session_setup {
	const struct arguments *arguments;
	struct picture *picture;
	struct channel *channel;
};

/*
 * Sets `created` as soon as there is something to destroy, also if it then fails. -ENOTSUP means
 * that this session can never show the window.
 */
typedef int session_create(const struct session_setup *setup, struct session **created,
			   struct problem *problem);

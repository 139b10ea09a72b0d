/*
 * The window's end of protocol/window.h. It attaches once the window has a size, and again whenever
 * the daemon has gone. What it is told meanwhile is kept, and only the newest of it is sent.
 */
#pragma once

#include <poll.h>

#include "client/window/picture.h"
#include "common/problem.h"

struct channel {
	bool frame_waiting;      /* the daemon waits for channel_frame_done() */
	const char *screen;      /* NULL for the main one */
	const char *socket_path; /* NULL for the default */

	/* The rest is private. */
	enum window_kind kind;
	struct picture *picture;
	int fd;
	int64_t retry_ns;
	struct problem complaint; /* the last one printed */
	bool standby;
	struct window_state state;
	struct window_pointer pointer;
	bool state_unsent;
	bool pointer_unsent;
	bool done_unsent;
};

void channel_init(struct channel *channel, const char *socket_path, enum window_kind kind,
		  struct picture *picture);
void channel_finish(struct channel *channel);

void channel_set_state(struct channel *channel, const struct window_state *state);
void channel_move_pointer(struct channel *channel, int x, int y, bool pressed);
void channel_frame_done(struct channel *channel);

/* Attaches if it is time to, sends what is unsent, and says what to wait for. */
int channel_prepare(struct channel *channel, struct pollfd *wanted, int64_t *wake_ns,
		    struct problem *problem);

/* Takes what the daemon has sent into the picture. */
int channel_receive(struct channel *channel, struct problem *problem);

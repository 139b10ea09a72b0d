/*
 * The window's end of protocol/window.h. It attaches once the window has a size, and again whenever
 * the daemon has gone. What it is told meanwhile is kept, and only the newest of it is sent.
 */
#pragma once

#include <poll.h>

#include "client/window/picture.h"
#include "common/problem.h"

/* The ID of a click. A session's own IDs for fingers have 32 bits. */
#define CHANNEL_CLICK INT64_MAX

struct channel {
	bool frame_waiting;      /* the daemon waits for channel_frame_done() */
	const char *screen;      /* NULL for the main one */
	const char *socket_path; /* NULL for the default */

	pixman_region32_t input_region; /* where an overlay is to take input */
	bool input_region_changed;      /* whoever applies it clears this */

	/* The rest is private. */
	int64_t heard_ns; /* when the daemon last sent anything */
	struct {
		bool down;
		int64_t id;
	} contacts[WINDOW_CONTACTS_MAX];
	bool activity_unsent;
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
void channel_report_activity(struct channel *channel);

/* What does not follow a WINDOW_DOWN of the same ID is ignored. */
void channel_report_contact(struct channel *channel, int64_t id, enum window_phase phase, int x,
			    int y);
void channel_cancel_contacts(struct channel *channel);

/* Whether an overlay needs a window for input. A contact keeps its window until it ends. */
bool channel_takes_input(struct channel *channel);

/* Attaches if it is time to, sends what is unsent, and says what to wait for. */
int channel_prepare(struct channel *channel, struct pollfd *wanted, int64_t *wake_ns,
		    struct problem *problem);

/* Takes what the daemon has sent into the picture. Call it whenever the loop wakes. */
int channel_receive(struct channel *channel, struct problem *problem);

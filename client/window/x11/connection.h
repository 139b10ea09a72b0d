/* The connection to an X server. */
#pragma once

#include <xcb/xcb.h>

#include "client/window/session.h"

struct x11_connection {
	xcb_connection_t *xcb;
	const xcb_screen_t *screen;
	int screen_number;
	bool shares_memory; /* false for a server on another machine */
};

int x11_connection_init(struct x11_connection *connection, struct problem *problem);
void x11_connection_finish(struct x11_connection *connection);

/* Returns once the server has done all that it was sent. */
void x11_round_trip(const struct x11_connection *connection);

xcb_atom_t x11_atom(const struct x11_connection *connection, const char *name);

/* A true-colour visual of 24 or 32 bits whose pixels are ARGB8888 words, or XCB_NONE. */
xcb_visualid_t x11_find_visual(const struct x11_connection *connection, uint8_t depth);

/* Gives a window the name by which people, and a window manager's rules, know it. */
void x11_name_window(const struct x11_connection *connection, xcb_window_t window,
		     const char *title);

/*
 * A session's update(): hands each event to `take`, calls `draw`, and flushes. xcb reads ahead
 * while it waits for a reply, so this goes on until no event is left. Ends the session if the
 * server has gone.
 */
struct x11_handlers {
	void (*take)(struct session *session, const xcb_generic_event_t *event);
	int (*draw)(struct session *session, int64_t *wake_ns, struct problem *problem);
};
int x11_connection_update(const struct x11_connection *connection,
			  const struct x11_handlers *handlers, struct session *session,
			  int64_t *wake_ns, struct problem *problem);

static inline uint8_t x11_event_type(const xcb_generic_event_t *event)
{
	return event->response_type & 0x7f; /* the top bit marks what another client sent */
}

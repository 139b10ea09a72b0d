/*
 * Where the session's cursor is. XInput's raw events reach the root window whoever has the focus or
 * a grab, and take nothing from anyone; they hold no position, so that is then asked for.
 */
#pragma once

#include "client/window/x11/connection.h"

struct x11_cursor {
	bool stirred;  /* an event has come since the last look */
	bool injected; /* a program has faked input; whoever reports that clears it */
	bool followed; /* it has moved at least once, so it has a goo */
	int x;
	int y;
	bool pressed;
};

/* Fails if the server has no XInput 2.2. */
bool x11_cursor_watch(const struct x11_connection *connection);

void x11_cursor_take(struct x11_cursor *cursor, const struct x11_connection *connection,
		     const xcb_generic_event_t *event);

/*
 * Tells the daemon if the cursor has moved. A program can also move it, with no event: that is
 * noticed at the next frame. `place` is the monitor's.
 */
void x11_cursor_report(struct x11_cursor *cursor, const struct x11_connection *connection,
		       struct channel *channel, xcb_rectangle_t place);

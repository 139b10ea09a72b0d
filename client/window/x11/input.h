/*
 * The window that takes input from the program. It is an InputOnly one, apart from the picture's: X
 * clips an input shape to the visible shape, which may have only every other row.
 */
#pragma once

#include "client/window/x11/connection.h"

struct x11_input {
	xcb_window_t window; /* XCB_NONE while there is none */
	struct channel *channel;
	bool has_touch;        /* the server has agreed to XInput 2.2 */
	unsigned buttons_down; /* a bit for each */
};

/* Makes, shapes or removes the window, to suit the channel. `place` is the monitor's, or NULL. */
void x11_input_update(struct x11_input *input, const struct x11_connection *connection,
		      const xcb_rectangle_t *place);

/* Reports a button, a motion or a touch as a contact. Returns whether the event was one. */
bool x11_input_take(struct x11_input *input, const struct x11_connection *connection,
		    const xcb_generic_event_t *event);

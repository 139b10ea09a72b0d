/* The monitor that the overlay is on, and whether the X server is showing anything there. */
#pragma once

#include "client/window/x11/connection.h"

struct x11_monitor {
	xcb_rectangle_t place; /* in the root window */
	int64_t period_ns;
	struct window_state state; /* without `has_pointer` */

	/* The rest is private. */
	const struct x11_connection *connection;
	const char *wanted;
	xcb_atom_t has_vt;
};

/* `wanted` is an output's name, or NULL. The root window must report changes of its properties. */
void x11_monitor_init(struct x11_monitor *monitor, const struct x11_connection *connection,
		      const char *wanted);

/* Whether x11_monitor_refresh() is due after this event. */
bool x11_monitor_is_affected(const struct x11_monitor *monitor, const xcb_generic_event_t *event);

/* With no monitor, it keeps the last one's place. */
void x11_monitor_refresh(struct x11_monitor *monitor);

/* Prints the outputs' names, for someone who gave a wrong one. */
void x11_monitor_list(const struct x11_monitor *monitor);

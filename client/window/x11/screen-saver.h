/* The X server's own screen saver, which is also on whenever DPMS has put the monitor to sleep. */
#pragma once

#include "client/window/x11/connection.h"

/* Asks for an event at each change. */
void screen_saver_watch(const struct x11_connection *connection);
bool screen_saver_sent(const struct x11_connection *connection, const xcb_generic_event_t *event);

bool screen_saver_is_on(const struct x11_connection *connection);

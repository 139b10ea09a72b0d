/* The socket server: it never blocks on a client, and drops only the one at fault. */
#pragma once

#include "daemon/frame-loop.h"
#include "daemon/server/listener.h"
#include "daemon/store/store.h"

struct input;
struct settings;

/* Borrows them all. `settings` leads to whichever are in force. */
struct server *server_create(uv_loop_t *loop, const struct listeners *listeners,
			     struct frame_loop *frame_loop, struct store *store,
			     struct settings *const *settings);

/* Runs the loop until what was asked for, and the timers as they stand, are on disk. */
void server_destroy(struct server *server);

/* The devices that `device list` reports, or NULL. */
void server_set_input(struct server *server, struct input *input);

/* What the request `reload` calls. */
void server_set_reload(struct server *server, int (*reload)(void *data, struct problem *problem),
		       void *data);

/* Makes a button's request. A failure is logged. */
void server_request(struct server *server, const char *button, const char *line);

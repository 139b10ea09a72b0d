/* The socket server: it never blocks on a client, and drops only the one at fault. */
#pragma once

#include "daemon/frame-loop.h"
#include "daemon/store/store.h"

struct input;

/* Borrows the listening socket, the frame loop and the store. */
struct server *server_create(uv_loop_t *loop, int listening_fd, struct frame_loop *frame_loop,
			     struct store *store);

/* Runs the loop until what was asked for, and the timers as they stand, are on disk. */
void server_destroy(struct server *server);

/* The devices that `device list` reports, or NULL. */
void server_set_input(struct server *server, struct input *input);

/* What the request `reload` calls. */
void server_set_reload(struct server *server, int (*reload)(void *data, struct problem *problem),
		       void *data);

/* Makes a button's request. A failure is logged. */
void server_request(struct server *server, const char *button, const char *line);

/* The socket server: it never blocks on a client, and drops only the one at fault. */
#pragma once

#include "daemon/core/services.h"
#include "daemon/server/listener.h"

/* Borrows both. */
struct server *server_create(uv_loop_t *loop, const struct listeners *listeners,
			     struct services *services);

/* No more connections are accepted. Those that there are can still be answered. */
void server_stop(struct server *server);
void server_destroy(struct server *server);

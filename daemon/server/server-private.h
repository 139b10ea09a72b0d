/* What the server's files share. */
#pragma once

#include "daemon/server/audience.h"
#include "daemon/server/connection.h"
#include "daemon/server/ledger.h"
#include "daemon/server/server.h"

/*
 * Limits on all connections together, so that 256 of them cannot exhaust a small machine: for open
 * batches and images on their way, and for unread replies, of which one may be larger by itself.
 */
#define SERVER_QUEUED_BYTES ((size_t)64 << 20)
#define SERVER_UNREAD_BYTES ((size_t)128 << 20)

/* A set, in order of joining. */
struct connections {
	struct connection *items[LIMIT_CONNECTIONS];
	size_t count;
};

struct server {
	uv_loop_t *loop;
	struct frame_loop *frame_loop;
	struct scene *scene;
	struct store *store;
	struct input *input;
	struct ledger ledger;

	int listening_fd;
	int spare_fd; /* given up to refuse a connection when no descriptor is left */
	uv_poll_t accepting;
	uv_timer_t relisten;
	uv_idle_t turns; /* runs while a connection is ready */
	unsigned open_handles;
	bool stopping;

	struct connections all;
	struct connections ready; /* they have work that needs no event */
	struct audience audience; /* they watch, or have waited */
	size_t connection_limit;
	uint64_t last_client;
	size_t queued_bytes;

	struct parsed parsed; /* for whichever script is running */
};

/* Puts a connection in line for a turn, which it gets before the loop sleeps. */
void server_schedule_turn(struct server *server, struct connection *connection);

void server_forget(struct server *server, struct connection *connection);

/* Runs the request's handler, and returns what it does. */
int server_handle(struct call *call);

/* The scene's listener; `data` is the server. */
void server_publish(void *data, const struct scene_event *event);

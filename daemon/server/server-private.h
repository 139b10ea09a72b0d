/* What the server's files share. */
#pragma once

#include "daemon/server/connection.h"
#include "daemon/server/ledger.h"
#include "daemon/server/server.h"

/*
 * Limits on all connections together, so that 256 of them cannot exhaust a small machine: for open
 * batches and images on their way, and for unread replies, of which one may be larger by itself.
 */
#define SERVER_QUEUED_BYTES ((size_t)64 << 20)
#define SERVER_UNREAD_BYTES ((size_t)128 << 20)

struct server {
	uv_loop_t *loop;
	struct stage *stage;
	struct scene *scene;
	struct store *store;
	struct input *input;
	struct ledger ledger;

	int listening_fd;
	int spare_fd; /* given up to refuse a connection when no descriptor is left */
	uv_poll_t listening;
	uv_timer_t relisten;
	uv_idle_t turns; /* runs while a connection is ready */
	unsigned open_handles;
	bool stopping;

	struct connection *connections[LIMIT_CONNECTIONS];
	size_t connection_count;
	size_t connection_limit;
	uint64_t last_client;
	size_t queued_bytes;

	struct parsed parsed; /* for whichever script is running */
};

/* Makes sure that the loop gives the ready connections their turns before it sleeps. */
void server_schedule_turns(struct server *server);

void server_forget(struct server *server, struct connection *connection);

/* Runs the request's handler, and returns what it does. */
int server_handle(struct call *call);

/* events.c */
void server_publish(void *server, const struct scene_event *event);

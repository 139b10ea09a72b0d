/* One client. connection.c moves its bytes; session.c turns its lines into requests. */
#pragma once

#include <uv.h>

#include "daemon/server/batch.h"

/* The request that is being answered in steps. */
struct task {
	int (*step)(struct call *call, void *data); /* NULL if there is none */
	void (*finish)(void *data);
	void *data;
	bool waiting;
	bool timed_out;
};

struct connection {
	struct server *server;
	uint64_t client;
	int fd;
	int received_fd;
	uv_poll_t poll;
	uv_timer_t timeout;
	unsigned open_handles;
	int polled; /* the events asked for */
	bool ready; /* it has work that needs no event */

	struct buffer input;
	size_t input_start;
	bool hungry;      /* the input holds no whole request */
	bool input_ended; /* no more will come */

	struct buffer output;
	size_t output_start;
	size_t unread_event_bytes;
	bool gone; /* nothing can be sent, but the requests that it left are still made */

	/* The session. */
	bool skipping_line;
	size_t skipping_bytes;
	size_t awaited_bytes; /* a line and its payload, counted in the server's queued bytes */
	bool answering;       /* later requests wait */
	struct parsed parsed;
	struct script script;
	struct call call;
	struct task task;
	struct buffer reply;
	struct buffer patterns; /* those watched, each ending in a NUL */
	struct wait *wait;
};

struct connection *connection_create(struct server *server, int fd);
void connection_close(struct connection *connection);

/* Makes some of its requests, sends what it can, and may close it. */
void connection_take_turn(struct connection *connection);
void connection_set_ready(struct connection *connection);

size_t connection_unread(const struct connection *connection);

/* Queues the whole answer to the current request, and empties `reply`. */
void connection_answer(struct connection *connection, struct buffer *reply);

/* Queues an event line; a watcher that has fallen too far behind is dropped instead. */
void connection_notify(struct connection *connection, const struct buffer *line);

/* Ends it at its next turn, with its remaining requests unmade. */
void connection_abandon(struct connection *connection);

/* Takes one step of the task, or one request from the input. False if there is nothing to do. */
bool session_work(struct connection *connection);
void session_finish(struct connection *connection);

/*
 * Clients' sockets, as bytes in and bytes out. Nothing here blocks: a connection that has work gets
 * turns of half a millisecond, in rotation with the others and with drawing, and one that does not
 * read its replies is no longer read from.
 */
#pragma once

#include <uv.h>

#include "common/buffer.h"
#include "protocol/limit.h"

/* It has one request in progress at most, which keeps its replies in order. */
enum connection_state {
	CONNECTION_IDLE,     /* it takes its next request */
	CONNECTION_STEPPING, /* its request takes a step in each turn */
	CONNECTION_SLEEPING, /* its request goes on after connection_wake() */
	CONNECTION_QUEUED,   /* its request is with someone who will answer it */
};

struct connection {
	struct connections *connections;
	void *data;
	enum connection_state state;
	bool watching; /* it stays open for events after its input has ended */
	bool timed_out;
	int received_fd;

	struct buffer input;
	size_t input_start;
	bool hungry;      /* the input holds no whole request */
	bool input_ended; /* no more will come */
	bool gone;        /* nothing can be sent, but the requests that it left are still made */

	/* The rest is private. */
	int fd;
	uv_poll_t poll;
	uv_timer_t timeout;
	unsigned open_handles;
	int polled; /* the events asked for */
	bool ready; /* it has work that needs no event */
	struct buffer output;
	size_t output_start;
	size_t unread_event_bytes;
};

/* In order of joining. */
struct connection_list {
	struct connection *items[LIMIT_CONNECTIONS];
	size_t count;
};

struct connection_listener {
	bool (*work)(
		void *data); /* one step or one request; false if there is nothing more to do */
	void (*closed)(void *data);
};

struct connections {
	const struct connection_listener *listener;
	struct connection_list all;
	struct connection_list ready;
	uv_idle_t *turns; /* runs while one is ready */
	bool stopped;
};

void connections_init(struct connections *connections, uv_loop_t *loop,
		      const struct connection_listener *listener);

/* They get no more turns, but can still be answered. */
void connections_stop(struct connections *connections);

/* Sends what can be sent, and closes them all. */
void connections_finish(struct connections *connections);

size_t connections_unread(const struct connections *connections);

/* Takes over the socket, unless it returns NULL. Then set `data`, which the listener is given. */
struct connection *connection_create(struct connections *connections, int fd);

/* Ends its sleep, and gives it a turn before the loop next waits. */
void connection_wake(struct connection *connection);

/* Sets `timed_out` and wakes it, unless it is answered first. */
void connection_set_timeout(struct connection *connection, int64_t timeout_ns);

/* Queues the whole answer to the current request, and empties `reply`. */
void connection_answer(struct connection *connection, struct buffer *reply);

/* Queues an event line; a watcher that has fallen too far behind is dropped instead. */
void connection_notify(struct connection *connection, const struct buffer *line);

/* Ends it at its next turn, with its remaining requests unmade. */
void connection_abandon(struct connection *connection);

/*
 * Clients' sockets, as bytes in and bytes out. Nothing here blocks: a connection that has work gets
 * turns of half a millisecond, and the one that has had the least time goes first. One that comes
 * back from a pause has a head start, less what its last requests cost, and a coin goes before all.
 * One that does not read its replies is no longer read from.
 */
#pragma once

#include <uv.h>

#include "common/buffer.h"
#include "protocol/limit.h"

/* When all places are taken, so many more may connect for a moment, to add credit. */
#define SPARE_CONNECTIONS 32
#define CONNECTIONS_FULL "the daemon has as many connections as it can take"

#define CONNECTION_COIN "timer add"

/* With less memory than a usual connection takes, it is slowed but never refused. */
#define CONNECTION_SMALL_BYTES 8192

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
	bool spare;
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
	uv_timer_t stall; /* runs while a watcher is far behind */
	unsigned open_handles;
	int64_t used_ns;   /* of turns, on the scale of `served_ns` */
	int64_t recent_ns; /* of turns, halved at each read; it comes off the head start */
	int polled;        /* the events asked for */
	bool ready;        /* it has work that needs no event */
	bool woken;        /* so its turn also has the request that it has waited to make */
	bool has_coin;     /* so its next turn comes before all others */
	struct buffer output;
	size_t output_start;
	size_t charged_bytes; /* to the memory budget, for both buffers */
	size_t unread_event_bytes;
	bool has_read; /* since `stall` was started */
};

/* In order of joining. */
struct connection_list {
	struct connection *items[LIMIT_CONNECTIONS + SPARE_CONNECTIONS];
	size_t count;
};

struct connection_listener {
	bool (*work)(
		void *data); /* one step or one request; false if there is nothing more to do */
	bool (*has_coin)(void *data); /* at the start of its input, which is not empty */
	void (*closed)(void *data);
};

struct connections {
	const struct connection_listener *listener;
	struct connection_list all;
	struct connection_list ready;
	struct connection *current; /* the one whose turn it is, if any */
	uv_idle_t *turns;           /* runs while one is ready */
	int64_t round_ns;           /* spent on turns since `turns` last ran */
	int64_t served_ns;          /* what one that was always ready would have had */
	int64_t woken_ns; /* the most that one has had of those woken since `turns` last ran */
	bool stopped;
};

void connections_init(struct connections *connections, uv_loop_t *loop,
		      const struct connection_listener *listener);

/* They get no more turns, but can still be answered. */
void connections_stop(struct connections *connections);

/* Sends what can be sent, and closes them all. */
void connections_finish(struct connections *connections);

size_t connections_unread(const struct connections *connections);

size_t connections_count_spares(const struct connections *connections);

/* Turns away the oldest spare one that is not adding credit. False if there is none. */
bool connections_oust_spare(struct connections *connections);

/* Takes over the socket, unless it returns NULL. Then set `data`, which the listener is given. */
struct connection *connection_create(struct connections *connections, int fd, bool spare);

/* Whether it waits for a turn, with these words, which may be none, in what it has sent. */
bool connection_has_request(const struct connection *connection, const char *words);

/* Ends its sleep. Its turn comes before the loop next waits, and after those woken just before. */
void connection_wake(struct connection *connection);

/* Sets `timed_out` and wakes it, unless it is answered first. */
void connection_set_timeout(struct connection *connection, int64_t timeout_ns);

/* Makes room for so many bytes of input in all. Pointers into the input are then stale. */
void connection_reserve_input(struct connection *connection, size_t size);

/* Queues the whole answer to the current request, and empties `reply`. */
void connection_answer(struct connection *connection, struct buffer *reply);

/* Queues an event line; a watcher that has stopped reading, or is too far behind, is dropped. */
void connection_notify(struct connection *connection, const struct buffer *line);

/* Tells a spare one that there is no place for it, and abandons it. */
void connection_turn_away(struct connection *connection);

/* Ends it at its next turn, with its remaining requests unmade. */
void connection_abandon(struct connection *connection);

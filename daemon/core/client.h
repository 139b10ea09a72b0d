/*
 * A connection as the core sees it: its one request in progress, which keeps its replies in order,
 * and its events. Both go to its output. It knows no socket.
 */
#pragma once

#include "daemon/core/call.h"

enum client_state {
	CLIENT_IDLE,     /* it takes its next request */
	CLIENT_QUEUED,   /* its batch waits for its turn */
	CLIENT_DURABLE,  /* its batch is with daemon/credit/ */
	CLIENT_STEPPING, /* its question takes a step in each turn */
	CLIENT_SLEEPING, /* that goes on after call_wake() */
	CLIENT_ANSWERED, /* its reply waits behind the events that came before it */
};

/* The server sets the first group, and then calls client_init(). */
struct client {
	struct services *services;
	struct caller caller;
	struct worker worker;
	struct buffer *output;
	void (*stored)(
		void *data); /* a durable batch has its reply, which should not wait for a turn */
	int *received_fd;    /* the descriptor that came last, or -1 */

	enum client_state state;
	bool is_gone;    /* the server's to set: nothing can be sent any more */
	bool is_dropped; /* the requests that it has left are not to be made */
	struct watcher watcher;
	struct problem last_error; /* for `error get` */

	/* The rest is private. */
	struct batch *batch;
	struct request *request; /* room for its questions, from the first on */
	struct call call;
	struct buffer reply;
	size_t charged;
	struct frame_waiter fonts_waiter;
	uv_timer_t *timeout;
	bool timed_out;
};

void client_init(struct client *client);

/* Removes what it owns. Not while it is CLIENT_DURABLE. */
void client_finish(struct client *client);

/* Leaves it a client of the draw socket. What it holds or owns already, it keeps. */
void client_restrict(struct client *client);

/* Takes over its next request, or its next batch. It must be idle. */
void client_submit(struct client *client, struct batch *batch);

/* Forgets the batch that waits for its turn, with no answer. */
void client_cancel(struct client *client);

/* Whether client_work() has something to do. */
bool client_has_work(const struct client *client);

/* Does one piece of that: a batch, a step of a question, or a few events. */
void client_work(struct client *client);

/* Ends its sleep, if it is asleep. */
void client_wake(struct client *client);

/* These are for the handler of a question or a control, and its steps. */

/* Runs a waiting step soon, from the loop. */
void call_wake(void *call); /* untyped, so that it can be a callback */

/* Wakes a waiting step after this much real time at the latest; call_timed_out() then says so. */
void call_set_timeout(struct call *call, int64_t timeout_ns);
bool call_timed_out(const struct call *call);

/* The file descriptor that came with the request, which the caller must close; or a problem. */
int call_take_fd(struct call *call);

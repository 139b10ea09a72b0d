/* A client's socket, as bytes in and bytes out. Nothing here blocks. */
#pragma once

#include <uv.h>

#include "common/buffer.h"

/* With less memory than a usual connection takes, it is slowed but never refused. */
#define CONNECTION_SMALL_BYTES 8192

struct connection {
	struct buffer input;
	size_t input_start;
	bool is_hungry;   /* the input holds no whole request, so more is to be read */
	bool input_ended; /* no more will come */
	int received_fd;  /* the descriptor that came last, or -1 */

	struct buffer output;
	bool is_gone; /* nothing can be sent, but the requests that it left are still made */

	/* The rest is private. */
	void (*ready)(void *data);
	void *data;
	int fd;
	uv_poll_t *poll;
	int polled; /* the events asked for */
	size_t output_start;
	size_t charged;
};

/*
 * Takes over the socket, unless it fails. `ready` is called from the loop when input has come, when
 * there is room for output that had to wait, and when the client has hung up.
 */
int connection_init(struct connection *connection, uv_loop_t *loop, int fd,
		    void (*ready)(void *data), void *data);

/* Sends what can be sent, and closes it. */
void connection_finish(struct connection *connection);

/* Reads what has come, if it is hungry. */
void connection_receive(struct connection *connection);

/* Sends what it can, and waits for what it now needs. Returns whether the client took any. */
bool connection_flush(struct connection *connection);

static inline size_t connection_unread(const struct connection *connection)
{
	return connection->output.length - connection->output_start;
}

/* Throws away its input and its output, and takes no more of either. */
void connection_abandon(struct connection *connection);

/* Answers `limit` on a socket that gets no place, whatever it has sent. */
void connection_refuse(int fd, const char *why);

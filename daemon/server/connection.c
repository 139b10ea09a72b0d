#include "daemon/server/connection.h"

#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#include "common/fd-passing.h"
#include "daemon/log.h"
#include "daemon/memory.h"
#include "daemon/server/server-private.h"

enum {
	READ_BYTES = 65536,
	USUAL_BUFFER_BYTES = 16384, /* a larger buffer is given back once it is empty */
	TURN_NS = 500000,
};

static void empty_buffer(struct buffer *buffer)
{
	if (buffer->capacity > USUAL_BUFFER_BYTES)
		buffer_finish(buffer);
	buffer_truncate(buffer, 0);
}

size_t connection_unread(const struct connection *connection)
{
	return connection->output.length - connection->output_start;
}

static void discard_output(struct connection *connection)
{
	empty_buffer(&connection->output);
	connection->output_start = 0;
}

static void mark_gone(struct connection *connection)
{
	connection->gone = true;
	connection->task.waiting = false;
	discard_output(connection);
}

void connection_abandon(struct connection *connection)
{
	mark_gone(connection);
	connection->input_ended = true;
	connection->input_start = connection->input.length;
	connection_set_ready(connection);
}

static void flush(struct connection *connection)
{
	while (connection_unread(connection) > 0) {
		ssize_t sent =
			send(connection->fd, connection->output.data + connection->output_start,
			     connection_unread(connection), MSG_NOSIGNAL);
		if (sent < 0 && errno != EAGAIN && errno != EINTR)
			mark_gone(connection);
		if (sent < 0)
			break;
		connection->output_start += (size_t)sent;
	}

	size_t unread = connection_unread(connection);
	if (connection->unread_event_bytes > unread)
		connection->unread_event_bytes = unread;
	if (unread == 0) {
		discard_output(connection);
	} else if (connection->output_start > unread) {
		buffer_consume(&connection->output, connection->output_start);
		connection->output_start = 0;
	}
}

static void queue(struct connection *connection, const struct buffer *bytes)
{
	if (connection->gone)
		return;
	buffer_append(&connection->output, bytes->data, bytes->length);
	if (connection->output.failed)
		connection_abandon(connection);
}

void connection_answer(struct connection *connection, struct buffer *reply)
{
	if (connection->output.length == 0 && !connection->gone) {
		struct buffer spare = connection->output;
		connection->output = *reply;
		*reply = spare;
	} else {
		queue(connection, reply);
	}
	empty_buffer(reply);
	connection->answering = false;
	connection_set_ready(connection);
}

void connection_notify(struct connection *connection, const struct buffer *line)
{
	if (connection->unread_event_bytes + line->length > LIMIT_UNREAD_BYTES)
		flush(connection);
	if (connection->gone)
		return;
	if (connection->unread_event_bytes + line->length > LIMIT_UNREAD_BYTES) {
		log_warning("client: a watcher left 1 MiB of events unread, and is dropped");
		connection_abandon(connection);
		return;
	}
	connection->unread_event_bytes += line->length;
	queue(connection, line);
	connection_set_ready(connection);
}

static void receive(struct connection *connection)
{
	static char bytes[READ_BYTES];

	ssize_t got =
		receive_with_fd(connection->fd, bytes, sizeof(bytes), &connection->received_fd);
	if (got < 0 && (errno == EAGAIN || errno == EINTR))
		return;
	connection->hungry = false;
	if (got <= 0) {
		connection->input_ended = true;
		return;
	}
	buffer_consume(&connection->input, connection->input_start);
	connection->input_start = 0;
	buffer_append(&connection->input, bytes, (size_t)got);
	if (connection->input.failed)
		connection_abandon(connection);
}

static bool wants_input(const struct connection *connection)
{
	return connection->hungry && !connection->input_ended;
}

static void on_poll(uv_poll_t *poll, int status, int events)
{
	struct connection *connection = poll->data;

	/* libuv stops polling after an error. What the client sent before it can still be read. */
	if (status < 0)
		connection->polled = 0;
	if (status < 0 || events & UV_PRIORITIZED)
		mark_gone(connection);
	if (wants_input(connection) && (events & UV_READABLE || connection->gone))
		receive(connection);

	/* One that is in the round already has its turn there. */
	if (!connection->ready)
		connection_take_turn(connection);
}

/*
 * A client that has only shut down its sending side may still be waiting or watching. Asking for
 * UV_PRIORITIZED, which no client has a use for, is how libuv reports a full hang-up by itself.
 */
static void update_polling(struct connection *connection)
{
	int events = connection_unread(connection) > 0 ? UV_WRITABLE : 0;

	if (wants_input(connection))
		events |= UV_READABLE;
	else if (!connection->gone)
		events |= UV_PRIORITIZED;
	if (events == connection->polled)
		return;
	connection->polled = events;
	uv_poll_start(&connection->poll, events, on_poll);
}

static bool is_finished(const struct connection *connection)
{
	if (!connection->input_ended || !connection->hungry || connection->answering)
		return false;
	return connection->gone ||
	       (connection_unread(connection) == 0 && connection->patterns.length == 0);
}

static bool may_work(const struct connection *connection)
{
	return connection_unread(connection) < LIMIT_UNREAD_BYTES && !connection->server->stopping;
}

void connection_take_turn(struct connection *connection)
{
	uint64_t end_ns = uv_hrtime() + TURN_NS;
	bool more = true;

	/* While this is set, nothing that happens in the turn schedules another. */
	connection->ready = true;
	while (may_work(connection) && more) {
		more = session_work(connection);
		if (more && (connection->task.step || uv_hrtime() >= end_ns))
			break;
	}
	flush(connection);
	if (connection->input_start == connection->input.length) {
		empty_buffer(&connection->input);
		connection->input_start = 0;
	}

	connection->ready = false;
	if (is_finished(connection)) {
		connection_close(connection);
		return;
	}
	if (may_work(connection) && (more || (connection->task.step && !connection->task.waiting)))
		connection_set_ready(connection);
	update_polling(connection);
}

void connection_set_ready(struct connection *connection)
{
	if (connection->ready)
		return;
	connection->ready = true;
	server_schedule_turn(connection->server, connection);
}

struct connection *connection_create(struct server *server, int fd)
{
	struct connection *connection = memory_new(sizeof(*connection));

	if (uv_poll_init(server->loop, &connection->poll, fd) < 0) {
		free(connection);
		return NULL;
	}
	uv_timer_init(server->loop, &connection->timeout);
	connection->poll.data = connection;
	connection->timeout.data = connection;
	connection->open_handles = 2;
	connection->server = server;
	connection->client = ++server->last_client;
	connection->fd = fd;
	connection->received_fd = -1;
	connection->hungry = true;
	update_polling(connection);
	return connection;
}

static void on_handle_closed(uv_handle_t *handle)
{
	struct connection *connection = handle->data;

	if (--connection->open_handles == 0)
		free(connection);
}

void connection_close(struct connection *connection)
{
	flush(connection);
	server_forget(connection->server, connection);
	session_finish(connection);
	uv_close((uv_handle_t *)&connection->poll, on_handle_closed);
	uv_close((uv_handle_t *)&connection->timeout, on_handle_closed);
	close(connection->fd);
	if (connection->received_fd >= 0)
		close(connection->received_fd);
	buffer_finish(&connection->input);
	buffer_finish(&connection->output);
}

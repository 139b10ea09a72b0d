#include "daemon/server/connection.h"

#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#include "common/fd-passing.h"
#include "daemon/handle.h"
#include "daemon/log.h"
#include "daemon/memory.h"

enum {
	READ_BYTES = 65536,
	USUAL_BUFFER_BYTES = 16384, /* a larger buffer is given back once it is empty */
	TURN_NS = 500000,
};

static void take_turn(struct connection *connection);

/* Those that become ready during a round have their turns in the next. */
static void on_turns(uv_idle_t *turns)
{
	struct connections *connections = turns->data;
	struct connection *round[LIMIT_CONNECTIONS];
	size_t count = connections->ready.count;

	memcpy(round, connections->ready.items, count * sizeof(void *));
	connections->ready.count = 0;
	uv_idle_stop(turns);
	for (size_t i = 0; i < count; i++)
		take_turn(round[i]);
}

static void set_ready(struct connection *connection)
{
	struct connections *connections = connection->connections;

	if (connection->ready || connections->stopped)
		return;
	connection->ready = true;
	connections->ready.items[connections->ready.count++] = connection;
	uv_idle_start(connections->turns, on_turns);
}

static void end_sleep(struct connection *connection)
{
	if (connection->state == CONNECTION_SLEEPING)
		connection->state = CONNECTION_STEPPING;
}

void connection_wake(struct connection *connection)
{
	end_sleep(connection);
	set_ready(connection);
}

static void on_timeout(uv_timer_t *timer)
{
	struct connection *connection = timer->data;

	connection->timed_out = true;
	connection_wake(connection);
}

void connection_set_timeout(struct connection *connection, int64_t timeout_ns)
{
	uv_update_time(connection->timeout.loop);
	uv_timer_start(&connection->timeout, on_timeout, (uint64_t)(timeout_ns / NS_PER_MS) + 1, 0);
}

static void empty_buffer(struct buffer *buffer)
{
	if (buffer->capacity > USUAL_BUFFER_BYTES)
		buffer_finish(buffer);
	buffer_truncate(buffer, 0);
}

static size_t connection_unread(const struct connection *connection)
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
	end_sleep(connection);
	discard_output(connection);
}

void connection_abandon(struct connection *connection)
{
	mark_gone(connection);
	connection->input_ended = true;
	connection->input_start = connection->input.length;
	set_ready(connection);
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
	connection->state = CONNECTION_IDLE;
	connection->timed_out = false;
	uv_timer_stop(&connection->timeout);
	set_ready(connection);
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
	set_ready(connection);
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
		take_turn(connection);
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
	if (!connection->input_ended || !connection->hungry || connection->state != CONNECTION_IDLE)
		return false;
	return connection->gone || (connection_unread(connection) == 0 && !connection->watching);
}

static bool may_work(const struct connection *connection)
{
	return connection_unread(connection) < LIMIT_UNREAD_BYTES &&
	       !connection->connections->stopped;
}

static void leave(struct connection_list *list, const struct connection *connection)
{
	size_t kept = 0;

	for (size_t i = 0; i < list->count; i++)
		if (list->items[i] != connection)
			list->items[kept++] = list->items[i];
	list->count = kept;
}

static void on_handle_closed(uv_handle_t *handle)
{
	struct connection *connection = handle->data;

	if (--connection->open_handles == 0)
		free(connection);
}

static void connection_close(struct connection *connection)
{
	flush(connection);
	leave(&connection->connections->all, connection);
	leave(&connection->connections->ready, connection);
	connection->connections->listener->closed(connection->data);
	uv_close((uv_handle_t *)&connection->poll, on_handle_closed);
	uv_close((uv_handle_t *)&connection->timeout, on_handle_closed);
	close(connection->fd);
	if (connection->received_fd >= 0)
		close(connection->received_fd);
	buffer_finish(&connection->input);
	buffer_finish(&connection->output);
}

/* Makes some of its requests, sends what it can, and may close it. */
static void take_turn(struct connection *connection)
{
	uint64_t end_ns = uv_hrtime() + TURN_NS;
	bool more = true;

	/* While this is set, nothing that happens in the turn schedules another. */
	connection->ready = true;
	while (may_work(connection) && more) {
		more = connection->connections->listener->work(connection->data);
		if (more && (connection->state != CONNECTION_IDLE || uv_hrtime() >= end_ns))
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
	if (may_work(connection) && (more || connection->state == CONNECTION_STEPPING))
		set_ready(connection);
	update_polling(connection);
}

struct connection *connection_create(struct connections *connections, int fd)
{
	struct connection *connection = memory_new(sizeof(*connection));

	if (uv_poll_init(connections->turns->loop, &connection->poll, fd) < 0) {
		free(connection);
		return NULL;
	}
	uv_timer_init(connections->turns->loop, &connection->timeout);
	connection->poll.data = connection;
	connection->timeout.data = connection;
	connection->open_handles = 2;
	connection->connections = connections;
	connections->all.items[connections->all.count++] = connection;
	connection->fd = fd;
	connection->received_fd = -1;
	connection->hungry = true;
	update_polling(connection);
	return connection;
}

void connections_init(struct connections *connections, uv_loop_t *loop,
		      const struct connection_listener *listener)
{
	*connections = (struct connections){listener, .turns = memory_new(sizeof(uv_idle_t))};
	uv_idle_init(loop, connections->turns);
	connections->turns->data = connections;
}

void connections_stop(struct connections *connections)
{
	connections->stopped = true;
	uv_idle_stop(connections->turns);
}

void connections_finish(struct connections *connections)
{
	while (connections->all.count > 0)
		connection_close(connections->all.items[0]);
	handle_destroy(connections->turns);
}

size_t connections_unread(const struct connections *connections)
{
	size_t unread = 0;

	for (size_t i = 0; i < connections->all.count; i++)
		unread += connection_unread(connections->all.items[i]);
	return unread;
}

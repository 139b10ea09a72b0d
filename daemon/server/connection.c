#include "daemon/server/connection.h"

#include <stdio.h>
#include <sys/socket.h>
#include <unistd.h>

#include "common/fd-passing.h"
#include "daemon/handle.h"
#include "daemon/log.h"

enum {
	READ_BYTES = 65536,
	USUAL_BUFFER_BYTES = 16384, /* a larger buffer is given back once it is empty */
};

static char scratch[READ_BYTES];

static void empty_buffer(struct buffer *buffer)
{
	if (buffer->capacity > USUAL_BUFFER_BYTES)
		buffer_finish(buffer);
	buffer_truncate(buffer, 0);
}

void connection_abandon(struct connection *connection)
{
	connection->is_gone = connection->input_ended = connection->is_hungry = true;
	connection->input_start = connection->input.length;
}

static bool wants_input(const struct connection *connection)
{
	return connection->is_hungry && !connection->input_ended;
}

void connection_receive(struct connection *connection)
{
	if (!wants_input(connection))
		return;

	size_t size = memory_fits(MEMORY_BULK, READ_BYTES) ? READ_BYTES : CONNECTION_SMALL_BYTES;
	ssize_t got = receive_with_fd(connection->fd, scratch, size, &connection->received_fd);
	if (got < 0 && (errno == EAGAIN || errno == EINTR))
		return;
	connection->is_hungry = false;
	if (got <= 0) {
		connection->input_ended = true;
		return;
	}
	buffer_consume(&connection->input, connection->input_start);
	connection->input_start = 0;
	buffer_append(&connection->input, scratch, (size_t)got);
	if (connection->input.failed)
		connection_abandon(connection);
}

static void on_poll(uv_poll_t *poll, int status, int events);

/*
 * A client that has only shut down its sending side may still be waiting or watching. Asking for
 * UV_PRIORITIZED, which no client has a use for, is how libuv reports a full hang-up by itself.
 */
static void update_polling(struct connection *connection)
{
	int events = connection_unread(connection) > 0 ? UV_WRITABLE : 0;

	if (wants_input(connection))
		events |= UV_READABLE;
	else if (!connection->is_gone)
		events |= UV_PRIORITIZED;
	if (events == connection->polled)
		return;
	connection->polled = events;
	uv_poll_start(connection->poll, events, on_poll);
}

static void on_poll(uv_poll_t *poll, int status, int events)
{
	struct connection *connection = poll->data;

	/* libuv stops polling after an error. What the client sent before it can still be read. */
	if (status < 0)
		connection->polled = 0;
	if (status < 0 || events & UV_PRIORITIZED)
		connection->is_gone = true;
	if (events & UV_READABLE || connection->is_gone)
		connection_receive(connection);
	connection->ready(connection->data);
}

static bool send_output(struct connection *connection)
{
	size_t start = connection->output_start;

	if (connection->output.failed)
		connection_abandon(connection);
	while (connection_unread(connection) > 0 && !connection->is_gone) {
		ssize_t sent =
			send(connection->fd, connection->output.data + connection->output_start,
			     connection_unread(connection), MSG_NOSIGNAL);

		if (sent < 0) {
			connection->is_gone = errno != EAGAIN && errno != EINTR;
			break;
		}
		connection->output_start += (size_t)sent;
	}
	return connection->output_start > start;
}

bool connection_flush(struct connection *connection)
{
	bool has_sent = send_output(connection);
	size_t unread = connection->is_gone ? 0 : connection_unread(connection);

	if (unread == 0) {
		empty_buffer(&connection->output);
		connection->output_start = 0;
	} else if (connection->output_start > unread) {
		buffer_consume(&connection->output, connection->output_start);
		connection->output_start = 0;
	}
	if (connection->input_start == connection->input.length) {
		empty_buffer(&connection->input);
		connection->input_start = 0;
	}
	memory_recharge(&connection->charged,
			connection->input.capacity + connection->output.capacity);
	update_polling(connection);
	return has_sent;
}

int connection_init(struct connection *connection, uv_loop_t *loop, int fd,
		    void (*ready)(void *data), void *data)
{
	*connection = (struct connection){.is_hungry = true,
					  .received_fd = -1,
					  .ready = ready,
					  .data = data,
					  .fd = fd,
					  .poll = handle_new_poll(loop, fd, connection)};
	if (!connection->poll)
		return -errno;
	update_polling(connection);
	return 0;
}

void connection_finish(struct connection *connection)
{
	send_output(connection);
	handle_destroy(connection->poll);
	close(connection->fd);
	if (connection->received_fd >= 0)
		close(connection->received_fd);
	buffer_finish(&connection->input);
	buffer_finish(&connection->output);
	memory_recharge(&connection->charged, 0);
}

void connection_refuse(int fd, const char *why)
{
	int length = snprintf(scratch, sizeof(scratch), "error limit %s\n", why);

	log_warning("a connection is refused: %s", why);
	send(fd, scratch, (size_t)length, MSG_NOSIGNAL | MSG_DONTWAIT);

	/* Closing with input unread would turn the client's end of file into a reset. */
	shutdown(fd, SHUT_RD);
	for (int i = 0; i < 8 && recv(fd, scratch, sizeof(scratch), MSG_DONTWAIT) > 0; i++)
		;
}

/* `relay`: bytes both ways, untouched, for shells and for `ssh HOST oozectl relay`. */
#include <poll.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#include "client/ctl/command.h"
#include "client/lib/internal.h"
#include "common/io.h"

struct relay {
	int socket_fd;
	bool input_ended;
	size_t sent; /* of `length` bytes in `pending` */
	size_t length;
	char pending[65536];
};

static void take_input(struct relay *relay)
{
	ssize_t length = read(STDIN_FILENO, relay->pending, sizeof(relay->pending));

	relay->sent = 0;
	relay->length = length > 0 ? (size_t)length : 0;
	if (length == 0 || (length < 0 && errno != EINTR && errno != EAGAIN)) {
		relay->input_ended = true;
		shutdown(relay->socket_fd, SHUT_WR);
	}
}

/* A failure needs no handling here: the read that follows reports the end. */
static void give_input(struct relay *relay)
{
	ssize_t sent = send(relay->socket_fd, relay->pending + relay->sent,
			    relay->length - relay->sent, MSG_DONTWAIT | MSG_NOSIGNAL);

	relay->sent += sent > 0 ? (size_t)sent : 0;
}

/* Returns an exit status once the daemon has finished, and -1 until then. */
static int pass_output(const struct relay *relay)
{
	char bytes[65536];
	ssize_t length = recv(relay->socket_fd, bytes, sizeof(bytes), MSG_DONTWAIT);

	if (length == 0 && relay->input_ended)
		return STATUS_DONE;
	if (length == 0 || (length < 0 && errno != EINTR && errno != EAGAIN))
		return complain(STATUS_UNREACHABLE, "the daemon closed the connection");

	int error = length > 0 ? io_write_all(STDOUT_FILENO, bytes, (size_t)length) : 0;
	return error ? complain(STATUS_REFUSED, "cannot write the output: %s", strerror(-error))
		     : -1;
}

static int step(struct relay *relay)
{
	bool sending = relay->sent < relay->length;
	struct pollfd sources[] = {
		{sending || relay->input_ended ? -1 : STDIN_FILENO, POLLIN, 0},
		{relay->socket_fd, sending ? POLLIN | POLLOUT : POLLIN, 0},
	};

	poll(sources, 2, -1);
	if (sources[0].revents)
		take_input(relay);
	if (relay->sent < relay->length)
		give_input(relay);
	return sources[1].revents & ~POLLOUT ? pass_output(relay) : -1;
}

int command_relay(struct context *context, const struct arguments *arguments)
{
	int status = context_connect(context);
	if (status != STATUS_DONE)
		return status;

	int error = exchange_await_link(context->ooze);
	if (error)
		return context_fail(context, error);

	struct relay relay = {.socket_fd = context->ooze->socket_fd};
	do
		status = step(&relay);
	while (status < 0);
	return status;
}

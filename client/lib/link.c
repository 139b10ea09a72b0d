/* The socket. */
#include <fcntl.h>
#include <poll.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#include "client/lib/internal.h"
#include "common/fd-passing.h"

#define RETRY_NS (100 * NS_PER_MS)
#define BACKLOG_RETRY_NS (5 * NS_PER_MS)

/* One read is all that a frame pays for, so this bounds the work of ooze_dispatch(). */
#define READ_BYTES 65536
#define READ_PIXEL_BYTES 1048576

/* More than a socket holds: a peer that has gone cannot have left this many reads behind. */
#define LAST_READS_MAX 64

static void schedule_retry(struct ooze *ooze)
{
	ooze->retry_ns = ooze->flags & OOZE_RECONNECT ? clock_now_ns() + RETRY_NS : NEVER;
}

static int refuse_link(struct ooze *ooze, int cause)
{
	char text[128];

	problem_set(&ooze->loss, -ENOTCONN, "cannot reach the daemon at %s: %s",
		    ooze->address.sun_path, strerror_r(cause, text, sizeof(text)));
	schedule_retry(ooze);
	if (cause == EAGAIN)
		ooze->retry_ns = clock_now_ns() + BACKLOG_RETRY_NS;
	if (cause == ENOENT || cause == ECONNREFUSED || cause == ENOTDIR)
		return -ENOTCONN;
	return cause == EPERM ? -EACCES : -cause;
}

static int renew_watches(struct ooze *ooze)
{
	if (ooze->watches.length == 0)
		return 0;

	struct ooze_message *reply = message_create(OOZE_REPLY);
	if (!reply)
		return -ENOMEM;
	reply->fate = FATE_DROPPED;
	for (size_t i = 0; i < ooze->watches.length; i++)
		reply->lines_left += ooze->watches.data[i] == '\n';
	message_queue_push(&ooze->awaited, reply);
	buffer_append(&ooze->output, ooze->watches.data, ooze->watches.length);
	return ooze->output.failed ? -ENOMEM : 0;
}

/* In the place of a closed standard stream, it would turn what the caller prints into requests. */
static int create_socket(void)
{
	int fd = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
	if (fd < 0 || fd > STDERR_FILENO)
		return fd;

	int moved = fcntl(fd, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
	close(fd);
	return moved;
}

/* Whoever may not open the default socket may still be let in to draw. Returns an errno, or 0. */
static int connect_socket(int fd, const struct sockaddr_un *address)
{
	static const struct sockaddr_un draw = {AF_UNIX, DRAW_SOCKET_PATH};

	if (connect(fd, (const struct sockaddr *)address, sizeof(*address)) == 0)
		return 0;
	if (errno != EACCES || strcmp(address->sun_path, DEFAULT_SOCKET_PATH) != 0)
		return errno;
	if (connect(fd, (const struct sockaddr *)&draw, sizeof(draw)) == 0)
		return 0;
	return errno == EAGAIN ? EAGAIN : EACCES;
}

int link_open(struct ooze *ooze)
{
	int fd = create_socket();

	if (fd < 0)
		return refuse_link(ooze, errno);

	int cause = connect_socket(fd, &ooze->address);
	if (cause) {
		close(fd);
		return refuse_link(ooze, cause);
	}

	ooze->socket_fd = fd;
	ooze->retry_ns = NEVER;
	receive_link_change(ooze);
	if (renew_watches(ooze) < 0) {
		link_lose(ooze, -ECONNRESET, "out of memory");
		return -ENOMEM;
	}
	return 0;
}

void link_lose(struct ooze *ooze, int error, const char *why)
{
	poller_forget_socket(ooze);
	close(ooze->socket_fd);
	ooze->socket_fd = -1;
	schedule_retry(ooze);
	problem_set(&ooze->loss, error, "%s", why);

	buffer_finish(&ooze->output);
	buffer_finish(&ooze->input);
	ooze->output_sent = 0;
	ooze->input_scanned = 0;
	while (ooze->awaited.first) {
		message_fail(ooze->awaited.first, error, ooze->loss.message);
		receive_complete_reply(ooze);
	}
	receive_link_change(ooze);
}

size_t link_backlog(const struct ooze *ooze)
{
	return ooze->output.length - ooze->output_sent;
}

static void lose_to_daemon(struct ooze *ooze)
{
	link_lose(ooze, -ECONNRESET, "the daemon closed the connection");
}

/* A daemon that has stopped reading may have said why, and answered earlier requests. */
static void read_last_words(struct ooze *ooze)
{
	for (int i = 0; i < LAST_READS_MAX && link_read(ooze); i++)
		continue;
	if (ooze->socket_fd >= 0)
		lose_to_daemon(ooze);
}

bool link_write(struct ooze *ooze)
{
	if (link_backlog(ooze) == 0)
		return false;

	ssize_t sent = send_with_fd(ooze->socket_fd, ooze->output.data + ooze->output_sent,
				    link_backlog(ooze), ooze->attached_fd);
	if (sent < 0 && errno != EAGAIN && errno != EINTR)
		read_last_words(ooze);
	if (sent <= 0)
		return false;

	ooze->attached_fd = -1;
	ooze->output_sent += (size_t)sent;
	if (ooze->output_sent >= link_backlog(ooze)) {
		buffer_consume(&ooze->output, ooze->output_sent);
		ooze->output_sent = 0;
	}
	return true;
}

bool link_read(struct ooze *ooze)
{
	if (ooze->socket_fd < 0)
		return false;

	bool pixels = ooze->awaited.first && ooze->awaited.first->bytes_left > 0;
	size_t size = pixels ? READ_PIXEL_BYTES : READ_BYTES;
	char *room = buffer_reserve(&ooze->input, size);
	if (!room) {
		link_lose(ooze, -ECONNRESET, "out of memory");
		return false;
	}

	ssize_t received = recv(ooze->socket_fd, room, size, 0);
	if (received == 0 || (received < 0 && errno != EAGAIN && errno != EINTR))
		lose_to_daemon(ooze);
	if (received <= 0)
		return false;

	struct problem problem;
	buffer_grow(&ooze->input, (size_t)received);
	if (receive_input(ooze, &problem) < 0)
		link_lose(ooze, problem.error, problem.message);
	return true;
}

int link_wait(struct ooze *ooze, int64_t deadline_ns)
{
	struct pollfd socket = {ooze->socket_fd, link_backlog(ooze) ? POLLIN | POLLOUT : POLLIN, 0};
	int64_t until_ns = ooze->retry_ns < deadline_ns ? ooze->retry_ns : deadline_ns;
	int count = poll(&socket, 1, clock_timeout_ms(until_ns));

	if (count < 0)
		return -EINTR;
	return count == 0 && clock_now_ns() >= deadline_ns ? -ETIMEDOUT : 0;
}

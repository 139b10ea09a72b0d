#include "daemon/output/helper.h"

#include <errno.h>
#include <poll.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include "common/fd-passing.h"

#define TIMEOUT_MS 10000

static int receive(int connection)
{
	struct lease_reply reply;
	int lease = -1;
	ssize_t length = receive_with_fd(connection, &reply, sizeof reply, &lease);

	if (length < 0)
		return -errno;
	if (lease < 0)
		return length == sizeof reply && reply.error < 0 ? reply.error : -EPROTO;
	return lease;
}

static int converse(int connection, const struct lease_request *request, int cancel)
{
	static const struct sockaddr_un address = {AF_UNIX, LEASE_SOCKET};
	struct pollfd sources[] = {{connection, POLLIN, 0}, {cancel, POLLIN, 0}};

	if (connect(connection, (const struct sockaddr *)&address, sizeof address) < 0)
		return errno == ENOENT || errno == ECONNREFUSED ? -ENOTCONN : -errno;
	if (send(connection, request, sizeof *request, MSG_NOSIGNAL) < 0 ||
	    poll(sources, 2, TIMEOUT_MS) < 0)
		return -errno;
	return sources[0].revents ? receive(connection) : -ETIMEDOUT;
}

int helper_ask(const struct lease_request *request, int cancel)
{
	int connection = socket(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);

	if (connection < 0)
		return -errno;
	int result = converse(connection, request, cancel);
	close(connection);
	return result;
}

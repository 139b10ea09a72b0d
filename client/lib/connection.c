/* A connection's life and settings. */
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#include "client/lib/internal.h"

#define DEFAULT_TIMEOUT_MS 5000

const char *ooze_default_socket(void)
{
	const char *path = secure_getenv("OOZE_SOCKET");

	return path && *path ? path : DEFAULT_SOCKET_PATH;
}

int ooze_connect(const char *path, unsigned flags, struct ooze **ooze)
{
	if (!path)
		path = ooze_default_socket();
	if (!ooze || !*path || flags & ~(unsigned)(OOZE_NONBLOCK | OOZE_RECONNECT))
		return -EINVAL;
	if (strlen(path) >= sizeof((*ooze)->address.sun_path))
		return -ENAMETOOLONG;

	struct ooze *created = calloc(1, sizeof(*created));
	if (!created)
		return -ENOMEM;
	created->address.sun_family = AF_UNIX;
	memcpy(created->address.sun_path, path, strlen(path) + 1);
	created->flags = flags;
	created->timeout_ms = DEFAULT_TIMEOUT_MS;
	created->socket_fd = -1;
	created->attached_fd = -1;
	created->poller = (struct poller){.epoll_fd = -1, .timer_fd = -1};

	/* A full backlog is left to the first request, by when the caller has set a timeout. */
	int error = link_open(created);
	if (error && error != -EAGAIN && !(flags & OOZE_RECONNECT && error == -ENOTCONN)) {
		ooze_destroy(created);
		return error;
	}
	*ooze = created;
	return 0;
}

void ooze_destroy(struct ooze *ooze)
{
	if (!ooze)
		return;
	if (ooze->socket_fd >= 0)
		close(ooze->socket_fd);
	poller_finish(&ooze->poller);
	message_queue_finish(&ooze->awaited);
	message_queue_finish(&ooze->ready);
	message_destroy(ooze->reply);
	buffer_finish(&ooze->output);
	buffer_finish(&ooze->input);
	buffer_finish(&ooze->watches);
	buffer_finish(&ooze->batch.text);
	buffer_finish(&ooze->line);
	buffer_finish(&ooze->scratch);
	words_finish(&ooze->words);
	free(ooze);
}

bool ooze_is_connected(const struct ooze *ooze)
{
	return ooze && ooze->socket_fd >= 0;
}

void ooze_set_timeout(struct ooze *ooze, int timeout_ms)
{
	if (ooze)
		ooze->timeout_ms = timeout_ms;
}

const char *ooze_error(const struct ooze *ooze)
{
	return ooze ? ooze->problem.message : "there is no connection";
}

const struct ooze_message *ooze_reply(const struct ooze *ooze)
{
	return ooze ? ooze->reply : NULL;
}

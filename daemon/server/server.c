#include "daemon/server/server.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <unistd.h>

#include "daemon/handle.h"
#include "daemon/log.h"
#include "daemon/memory.h"
#include "daemon/server/session.h"

enum {
	RESERVED_FDS = 64, /* for the state file, the card and devices */
	RELISTEN_MS = 100,
	ACCEPTS_PER_TURN = 32,
};

struct server {
	struct services services;
	struct ledger ledger;
	struct sessions sessions;

	int listening_fd;
	int spare_fd; /* given up to refuse a connection when no descriptor is left */
	size_t connection_limit;
	uv_poll_t *accepting;
	uv_timer_t *relisten;
};

static void turn_away(int fd, const char *why)
{
	char line[128];
	int length = snprintf(line, sizeof(line), "error limit %s\n", why);

	log_warning("a connection is refused: %s", why);
	send(fd, line, (size_t)length, MSG_NOSIGNAL | MSG_DONTWAIT);

	/* Closing with input unread would turn the client's end of file into a reset. */
	shutdown(fd, SHUT_RD);
	for (int i = 0; i < 64 && recv(fd, line, sizeof(line), MSG_DONTWAIT) > 0; i++)
		;
	close(fd);
}

static void on_connection(uv_poll_t *accepting, int status, int events);

static void on_relisten(uv_timer_t *relisten)
{
	struct server *server = relisten->data;

	uv_poll_start(server->accepting, UV_READABLE, on_connection);
}

/* A connection that cannot be accepted stays pending, and would keep the loop spinning. */
static void survive_exhaustion(struct server *server)
{
	if (server->spare_fd >= 0)
		close(server->spare_fd);

	int fd = accept4(server->listening_fd, NULL, NULL, SOCK_CLOEXEC);
	if (fd >= 0) {
		turn_away(fd, "the daemon has no file descriptor left");
	} else {
		uv_poll_stop(server->accepting);
		uv_timer_start(server->relisten, on_relisten, RELISTEN_MS, 0);
	}
	server->spare_fd = fcntl(server->listening_fd, F_DUPFD_CLOEXEC, 0);
}

static bool accept_one(struct server *server)
{
	int fd = accept4(server->listening_fd, NULL, NULL, SOCK_CLOEXEC | SOCK_NONBLOCK);

	if (fd < 0) {
		if (errno != EAGAIN && errno != EINTR && errno != ECONNABORTED)
			survive_exhaustion(server);
		return false;
	}

	struct connections *connections = &server->services.connections;
	struct connection *connection = connections->all.count < server->connection_limit
						? connection_create(connections, fd)
						: NULL;
	if (connection)
		session_start(&server->sessions, connection, caller_of_socket(fd, false));
	else
		turn_away(fd, "the daemon has as many connections as it can take");
	return true;
}

/* One at a time, newcomers would each wait for a whole round of the busy clients' turns. */
static void on_connection(uv_poll_t *accepting, int status, int events)
{
	for (int i = 0; i < ACCEPTS_PER_TURN && accept_one(accepting->data); i++)
		;
}

/* Each connection can hold two descriptors; none may take those that credit depends on. */
static size_t find_connection_limit(void)
{
	const rlim_t wanted = 2 * LIMIT_CONNECTIONS + RESERVED_FDS;
	struct rlimit limit = {wanted, wanted};

	if (getrlimit(RLIMIT_NOFILE, &limit) < 0 || limit.rlim_cur >= wanted)
		return LIMIT_CONNECTIONS;

	size_t spare = limit.rlim_cur > 2 * RESERVED_FDS ? limit.rlim_cur - RESERVED_FDS
							 : limit.rlim_cur / 2;
	if (spare >= LIMIT_CONNECTIONS)
		return LIMIT_CONNECTIONS;
	log_warning("configuration: the limit on open files leaves room for %zu connections",
		    spare);
	return spare;
}

static int64_t tend(void *data)
{
	struct server *server = data;

	return ledger_tend(&server->ledger);
}

struct server *server_create(uv_loop_t *loop, int listening_fd, struct frame_loop *frame_loop,
			     struct store *store)
{
	struct server *server = memory_new(sizeof(*server));

	server->services = (struct services){.frame_loop = frame_loop, .store = store};
	connections_init(&server->services.connections, loop, &session_listener);
	TAILQ_INIT(&server->services.subscriptions);
	server->ledger = (struct ledger){.services = &server->services, .scene = frame_loop->scene};
	server->sessions =
		(struct sessions){.services = &server->services, .ledger = &server->ledger};
	server->listening_fd = listening_fd;
	server->spare_fd = fcntl(listening_fd, F_DUPFD_CLOEXEC, 0);
	server->connection_limit = find_connection_limit();

	server->accepting = memory_new(sizeof(uv_poll_t));
	server->relisten = memory_new(sizeof(uv_timer_t));
	uv_poll_init(loop, server->accepting, listening_fd);
	uv_timer_init(loop, server->relisten);
	server->accepting->data = server->relisten->data = server;
	on_relisten(server->relisten);

	frame_loop->scene->listener = subscriptions_publish;
	frame_loop->scene->listener_data = &server->services.subscriptions;
	frame_loop->before_sleep = tend;
	frame_loop->before_sleep_data = server;
	return server;
}

void server_destroy(struct server *server)
{
	if (!server)
		return;

	struct frame_loop *frame_loop = server->services.frame_loop;
	uv_loop_t *loop = server->accepting->loop;
	frame_loop->before_sleep = NULL;
	handle_destroy(server->accepting);
	handle_destroy(server->relisten);
	connections_stop(&server->services.connections);
	ledger_finish(&server->ledger, loop);

	frame_loop->scene->listener = NULL;
	connections_finish(&server->services.connections);
	if (server->spare_fd >= 0)
		close(server->spare_fd);
	free(server);
}

void server_set_reload(struct server *server, int (*reload)(void *data, struct problem *problem),
		       void *data)
{
	server->services.reload = reload;
	server->services.reload_data = data;
}

void server_set_input(struct server *server, struct input *input)
{
	server->services.input = input;
}

void server_request(struct server *server, const char *button, const char *line)
{
	struct batch batch = {.caller = caller_of_button(button)};

	frame_loop_sync(server->services.frame_loop);
	batch_add(&batch, line, strlen(line), NULL, 0);
	ledger_apply(&server->ledger, &batch, NULL);
	batch_finish(&batch);
}

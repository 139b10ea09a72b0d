#include "daemon/server/server.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <unistd.h>

#include "daemon/log.h"
#include "daemon/memory.h"
#include "daemon/server/server-private.h"

enum {
	RESERVED_FDS = 64, /* for the state file, the card and devices */
	RELISTEN_MS = 100,
	ACCEPTS_PER_TURN = 32,
};

/* Those that become ready during a round have their turns in the next. */
static void on_turns(uv_idle_t *turns)
{
	struct server *server = turns->data;
	struct connection *round[LIMIT_CONNECTIONS];
	size_t count = server->ready.count;

	memcpy(round, server->ready.items, count * sizeof(void *));
	server->ready.count = 0;
	uv_idle_stop(turns);
	for (size_t i = 0; i < count; i++)
		connection_take_turn(round[i]);
}

void server_schedule_turn(struct server *server, struct connection *connection)
{
	if (server->stopping)
		return;
	server->ready.items[server->ready.count++] = connection;
	uv_idle_start(&server->turns, on_turns);
}

static void leave(struct connections *set, const struct connection *connection)
{
	size_t kept = 0;

	for (size_t i = 0; i < set->count; i++)
		if (set->items[i] != connection)
			set->items[kept++] = set->items[i];
	set->count = kept;
}

void server_forget(struct server *server, struct connection *connection)
{
	leave(&server->all, connection);
	leave(&server->ready, connection);
	audience_leave(&server->audience, connection);
}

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

	uv_poll_start(&server->accepting, UV_READABLE, on_connection);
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
		uv_poll_stop(&server->accepting);
		uv_timer_start(&server->relisten, on_relisten, RELISTEN_MS, 0);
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

	struct connection *connection =
		server->all.count < server->connection_limit ? connection_create(server, fd) : NULL;
	if (connection)
		server->all.items[server->all.count++] = connection;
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

	server->loop = loop;
	server->frame_loop = frame_loop;
	server->scene = frame_loop->scene;
	server->store = store;
	server->ledger.server = server;
	server->listening_fd = listening_fd;
	server->spare_fd = fcntl(listening_fd, F_DUPFD_CLOEXEC, 0);
	server->connection_limit = find_connection_limit();

	uv_poll_init(loop, &server->accepting, listening_fd);
	uv_timer_init(loop, &server->relisten);
	uv_idle_init(loop, &server->turns);
	server->accepting.data = server->relisten.data = server->turns.data = server;
	server->open_handles = 3;
	on_relisten(&server->relisten);

	server->scene->listener = server_publish;
	server->scene->listener_data = server;
	frame_loop->before_sleep = tend;
	frame_loop->before_sleep_data = server;
	return server;
}

static void on_handle_closed(uv_handle_t *handle)
{
	struct server *server = handle->data;

	if (--server->open_handles == 0)
		free(server);
}

void server_destroy(struct server *server)
{
	if (!server)
		return;
	server->stopping = true;
	server->frame_loop->before_sleep = NULL;
	uv_poll_stop(&server->accepting);
	uv_timer_stop(&server->relisten);
	uv_idle_stop(&server->turns);
	ledger_finish(&server->ledger);

	server->scene->listener = NULL;
	while (server->all.count > 0)
		connection_close(server->all.items[0]);
	if (server->spare_fd >= 0)
		close(server->spare_fd);
	parsed_finish(&server->parsed);
	uv_close((uv_handle_t *)&server->accepting, on_handle_closed);
	uv_close((uv_handle_t *)&server->relisten, on_handle_closed);
	uv_close((uv_handle_t *)&server->turns, on_handle_closed);
}

void server_set_input(struct server *server, struct input *input)
{
	server->input = input;
}

void server_request(struct server *server, const char *line)
{
	struct script script = {0};

	frame_loop_sync(server->frame_loop);
	script_add(&script, line, strlen(line), NULL, 0);
	ledger_apply(&server->ledger, &script, NULL);
	script_finish(&script);
}

#include "daemon/server/server.h"

#include <fcntl.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <unistd.h>

#include "daemon/handle.h"
#include "daemon/input/input.h"
#include "daemon/log.h"
#include "daemon/memory.h"
#include "daemon/server/session.h"

enum {
	RESERVED_FDS = 64, /* for the state file, the card and devices */
	RELISTEN_MS = 100,
	ACCEPTS_PER_TURN = SPARE_CONNECTIONS / 2, /* so a spare is read before it is ousted */
};

/* A listening socket, with the connections that came through it. */
struct entrance {
	struct sessions sessions;
	bool draws_only;
	int listening_fd;
	int spare_fd; /* given up to refuse a connection when no descriptor is left */
	size_t connection_limit;
	size_t spare_limit;   /* beyond that, for coins */
	uv_poll_t *accepting; /* NULL if there is no such socket */
	uv_timer_t *relisten;
};

struct server {
	struct services services; /* first: others_wait() goes from it to the rest */
	struct ledger ledger;
	struct entrance full;
	struct entrance draw;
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
	struct entrance *entrance = relisten->data;

	uv_poll_start(entrance->accepting, UV_READABLE, on_connection);
}

/* A connection that cannot be accepted stays pending, and would keep the loop spinning. */
static void survive_exhaustion(struct entrance *entrance)
{
	if (entrance->spare_fd >= 0)
		close(entrance->spare_fd);

	int fd = accept4(entrance->listening_fd, NULL, NULL, SOCK_CLOEXEC);
	if (fd >= 0) {
		turn_away(fd, "the daemon has no file descriptor left");
	} else {
		uv_poll_stop(entrance->accepting);
		uv_timer_start(entrance->relisten, on_relisten, RELISTEN_MS, 0);
	}
	entrance->spare_fd = fcntl(entrance->listening_fd, F_DUPFD_CLOEXEC, 0);
}

static bool accept_one(struct entrance *entrance)
{
	int fd = accept4(entrance->listening_fd, NULL, NULL, SOCK_CLOEXEC | SOCK_NONBLOCK);

	if (fd < 0) {
		if (errno != EAGAIN && errno != EINTR && errno != ECONNABORTED)
			survive_exhaustion(entrance);
		return false;
	}

	struct connections *connections = entrance->sessions.connections;
	size_t spare_count = connections_count_spares(connections);
	bool spare = connections->all.count - spare_count >= entrance->connection_limit;
	bool has_room = !spare || spare_count < entrance->spare_limit ||
			connections_oust_spare(connections);
	struct connection *connection = has_room ? connection_create(connections, fd, spare) : NULL;
	if (connection)
		session_start(&entrance->sessions, connection,
			      caller_of_socket(fd, entrance->draws_only));
	else
		turn_away(fd, CONNECTIONS_FULL);
	return true;
}

/* One at a time, newcomers would each wait for a whole round of the busy clients' turns. */
static void on_connection(uv_poll_t *accepting, int status, int events)
{
	for (int i = 0; i < ACCEPTS_PER_TURN && accept_one(accepting->data); i++)
		;
}

/* No connection may take the descriptors that credit depends on. */
static void find_connection_limits(struct server *server, bool has_draw_socket)
{
	struct rlimit limit = {RLIM_INFINITY, RLIM_INFINITY};

	getrlimit(RLIMIT_NOFILE, &limit);
	rlim_t spare = limit.rlim_cur > 2 * RESERVED_FDS ? limit.rlim_cur - RESERVED_FDS
							 : limit.rlim_cur / 2;
	rlim_t draw = has_draw_socket ? MIN(DRAW_SHARE(LIMIT_CONNECTIONS), spare / 6) : 0;
	server->draw.connection_limit = (size_t)draw;

	/* Each of those can hold a second descriptor, which it has sent. */
	server->full.connection_limit = (size_t)MIN(LIMIT_CONNECTIONS, spare - 2 * draw);
	server->full.spare_limit = (size_t)MIN(
		SPARE_CONNECTIONS, MAX(spare - 2 * draw - server->full.connection_limit, 2));
	if (server->full.connection_limit < LIMIT_CONNECTIONS)
		log_warning(
			"configuration: the limit on open files leaves room for %zu connections",
			server->full.connection_limit);
}

static void entrance_open(struct entrance *entrance, uv_loop_t *loop, struct sessions sessions,
			  int listening_fd)
{
	entrance->sessions = sessions;
	connections_init(sessions.connections, loop, &session_listener);
	if (listening_fd < 0)
		return;
	entrance->listening_fd = listening_fd;
	entrance->spare_fd = fcntl(listening_fd, F_DUPFD_CLOEXEC, 0);
	entrance->accepting = memory_new(sizeof(uv_poll_t));
	uv_poll_init(loop, entrance->accepting, listening_fd);
	entrance->accepting->data = entrance;
	entrance->relisten = handle_new_timer(loop, entrance);
	on_relisten(entrance->relisten);
}

static void entrance_close(struct entrance *entrance)
{
	connections_stop(entrance->sessions.connections);
	if (entrance->accepting && entrance->spare_fd >= 0)
		close(entrance->spare_fd);
	handle_destroy(entrance->accepting);
	handle_destroy(entrance->relisten);
}

/* Newcomers are let in, to see what they have sent. Ousting a spare would touch the scene. */
static bool others_wait(struct services *services, const struct connection *asker, bool coins)
{
	struct server *server = (struct server *)services;
	struct pollfd newcomers = {server->full.listening_fd, POLLIN, 0};

	while (!services->connections.stopped && poll(&newcomers, 1, 0) > 0)
		if (services->connections.all.count >= server->full.connection_limit ||
		    !accept_one(&server->full))
			return true;
	for (size_t i = 0; i < services->connections.all.count; i++) {
		const struct connection *other = services->connections.all.items[i];

		if (other != asker && connection_has_request(other, coins ? CONNECTION_COIN : ""))
			return true;
	}
	return ledger_has_others(&server->ledger, asker) ||
	       (services->input && input_may_have_press(services->input));
}

static int64_t tend(void *data)
{
	struct server *server = data;

	return ledger_tend(&server->ledger);
}

struct server *server_create(uv_loop_t *loop, const struct listeners *listeners,
			     struct frame_loop *frame_loop, struct store *store,
			     struct settings *const *settings)
{
	struct server *server = memory_new(sizeof(*server));

	server->services =
		(struct services){.frame_loop = frame_loop, .store = store, .settings = settings};

	TAILQ_INIT(&server->services.subscriptions.members);
	server->services.others_wait = others_wait;
	ledger_init(&server->ledger, &server->services);
	server->draw.draws_only = true;
	find_connection_limits(server, listeners->draw.fd >= 0);

	struct sessions sessions = {&server->services, &server->ledger,
				    .connections = &server->services.connections};
	entrance_open(&server->full, loop, sessions, listeners->full.fd);
	sessions.connections = &server->services.draw_connections;
	entrance_open(&server->draw, loop, sessions, listeners->draw.fd);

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
	uv_loop_t *loop = server->full.accepting->loop;
	frame_loop->before_sleep = NULL;
	entrance_close(&server->full);
	entrance_close(&server->draw);
	ledger_finish(&server->ledger, loop);

	frame_loop->scene->listener = NULL;
	connections_finish(&server->services.connections);
	connections_finish(&server->services.draw_connections);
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

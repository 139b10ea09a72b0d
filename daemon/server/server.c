#include "daemon/server/server.h"

#include <fcntl.h>
#include <sys/param.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <unistd.h>

#include "daemon/handle.h"
#include "daemon/log.h"
#include "daemon/server/connection.h"
#include "daemon/server/session.h"

enum {
	RESERVED_FDS = 64, /* for the state file, the card and devices */
	RELISTEN_MS = 100,
	OVERFLOW_CONNECTIONS = 32, /* when all places are taken, so many more may come to pay */
	ACCEPTS_AT_ONCE =
		OVERFLOW_CONNECTIONS / 2, /* so each has time to speak before its eviction */
};

/* A listening socket, with the connections that came through it. */
struct acceptor {
	struct services *services;
	struct sessions sessions;
	bool is_draw_socket;
	int listening_fd;
	int spare_fd; /* given up to refuse a connection when no descriptor is left */
	size_t limit;
	size_t overflow_limit;
	uv_poll_t *poll; /* NULL if there is no such socket */
	uv_timer_t *relisten;
};

struct server {
	struct acceptor full;
	struct acceptor draw;
};

static void refuse(int fd, const char *why)
{
	connection_refuse(fd, why);
	close(fd);
}

static void on_connection(uv_poll_t *poll, int status, int events);

static void on_relisten(uv_timer_t *relisten)
{
	struct acceptor *acceptor = relisten->data;

	uv_poll_start(acceptor->poll, UV_READABLE, on_connection);
}

/* A connection that cannot be accepted stays pending, and would keep the loop spinning. */
static void survive_exhaustion(struct acceptor *acceptor)
{
	if (acceptor->spare_fd >= 0)
		close(acceptor->spare_fd);

	int fd = accept4(acceptor->listening_fd, NULL, NULL, SOCK_CLOEXEC);
	if (fd >= 0) {
		refuse(fd, "the daemon has no file descriptor left");
	} else {
		uv_poll_stop(acceptor->poll);
		uv_timer_start(acceptor->relisten, on_relisten, RELISTEN_MS, 0);
	}
	acceptor->spare_fd = fcntl(acceptor->listening_fd, F_DUPFD_CLOEXEC, 0);
}

static bool accept_one(struct acceptor *acceptor)
{
	struct sessions *sessions = &acceptor->sessions;
	int fd = accept4(acceptor->listening_fd, NULL, NULL, SOCK_CLOEXEC | SOCK_NONBLOCK);

	if (fd < 0) {
		if (errno != EAGAIN && errno != EINTR && errno != ECONNABORTED)
			survive_exhaustion(acceptor);
		return false;
	}

	bool overflow = sessions->count - sessions->overflow_count >= acceptor->limit;
	bool has_room = !overflow || sessions->overflow_count < acceptor->overflow_limit ||
			sessions_evict(sessions);
	if (!has_room ||
	    session_start(sessions, acceptor->services, fd, acceptor->is_draw_socket, overflow))
		refuse(fd, SESSIONS_FULL);
	return true;
}

/* One at a time, newcomers would each wait for a whole round of the busy clients' turns. */
static void on_connection(uv_poll_t *poll, int status, int events)
{
	for (int i = 0; i < ACCEPTS_AT_ONCE && accept_one(poll->data); i++)
		;
}

/* No connection may take the descriptors that credit depends on. */
static void find_limits(struct server *server, bool has_draw_socket)
{
	struct rlimit limit = {RLIM_INFINITY, RLIM_INFINITY};

	getrlimit(RLIMIT_NOFILE, &limit);
	rlim_t spare = limit.rlim_cur > 2 * RESERVED_FDS ? limit.rlim_cur - RESERVED_FDS
							 : limit.rlim_cur / 2;
	rlim_t draw = has_draw_socket ? MIN(DRAW_SHARE(LIMIT_CONNECTIONS), spare / 6) : 0;
	server->draw.limit = (size_t)draw;

	/* Each of those can hold a second descriptor, which it has sent. */
	server->full.limit = (size_t)MIN(LIMIT_CONNECTIONS, spare - 2 * draw);
	server->full.overflow_limit =
		(size_t)MIN(OVERFLOW_CONNECTIONS, MAX(spare - 2 * draw - server->full.limit, 2));
	if (server->full.limit < LIMIT_CONNECTIONS)
		log_warning(
			"configuration: the limit on open files leaves room for %zu connections",
			server->full.limit);
}

static void acceptor_open(struct acceptor *acceptor, uv_loop_t *loop, struct services *services,
			  int listening_fd)
{
	acceptor->services = services;
	TAILQ_INIT(&acceptor->sessions.list);
	if (listening_fd < 0)
		return;
	acceptor->listening_fd = listening_fd;
	acceptor->spare_fd = fcntl(listening_fd, F_DUPFD_CLOEXEC, 0);
	acceptor->poll = memory_check(handle_new_poll(loop, listening_fd, acceptor));
	acceptor->relisten = handle_new_timer(loop, acceptor);
	on_relisten(acceptor->relisten);
}

static void acceptor_close(struct acceptor *acceptor)
{
	if (acceptor->poll && acceptor->spare_fd >= 0)
		close(acceptor->spare_fd);
	handle_destroy(acceptor->poll);
	handle_destroy(acceptor->relisten);
}

struct server *server_create(uv_loop_t *loop, const struct listeners *listeners,
			     struct services *services)
{
	struct server *server = memory_new(sizeof(*server));

	server->draw.is_draw_socket = true;
	find_limits(server, listeners->draw.fd >= 0);
	acceptor_open(&server->full, loop, services, listeners->full.fd);
	acceptor_open(&server->draw, loop, services, listeners->draw.fd);
	return server;
}

void server_stop(struct server *server)
{
	acceptor_close(&server->full);
	acceptor_close(&server->draw);
}

void server_destroy(struct server *server)
{
	sessions_finish(&server->full.sessions);
	sessions_finish(&server->draw.sessions);
	free(server);
}

#include "daemon/server/listener.h"

#include <fcntl.h>
#include <grp.h>
#include <libgen.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

#ifdef HAVE_SYSTEMD
#include <systemd/sd-daemon.h>
#endif

#include "daemon/log.h"
#include "daemon/memory.h"
#include "protocol/limit.h"

/* oozed-draw.socket names its descriptor. */
static void inherit_sockets(struct listeners *listeners)
{
#ifdef HAVE_SYSTEMD
	char **names = NULL;
	int count = sd_listen_fds_with_names(1, &names);

	for (int i = 0; i < count; i++) {
		struct listener *listener =
			strcmp(names[i], "draw") == 0 ? &listeners->draw : &listeners->full;

		if (sd_is_socket_unix(SD_LISTEN_FDS_START + i, SOCK_STREAM, 1, NULL, 0) > 0)
			listener->fd = SD_LISTEN_FDS_START + i;
		free(names[i]);
	}
	free((void *)names);
#endif
}

static int fail(struct problem *problem, const char *path)
{
	return problem_set(problem, -EIO, "cannot listen on %s: %s", path, strerror(errno));
}

static int refuse_second(struct problem *problem, const char *path)
{
	return problem_set(problem, -EBUSY, "another daemon is already listening on %s", path);
}

/* Two daemons that start together would both find the socket stale, so a lock decides. */
static int take_lock(struct listener *listener, const char *path, struct problem *problem)
{
	char name[sizeof(((struct sockaddr_un *)NULL)->sun_path) + sizeof(".lock")];

	snprintf(name, sizeof(name), "%s", path);
	mkdir(dirname(name), 0755);
	snprintf(name, sizeof(name), "%s.lock", path);
	listener->lock_fd = open(name, O_RDONLY | O_CREAT | O_CLOEXEC | O_NOFOLLOW, 0600);
	if (listener->lock_fd < 0)
		return fail(problem, path);
	return flock(listener->lock_fd, LOCK_EX | LOCK_NB) < 0 ? refuse_second(problem, path) : 0;
}

static int remove_stale(const struct sockaddr_un *address, struct problem *problem)
{
	const char *path = address->sun_path;
	struct stat status;

	if (lstat(path, &status) < 0)
		return 0;
	if (!S_ISSOCK(status.st_mode) && !(S_ISREG(status.st_mode) && status.st_size == 0))
		return problem_set(problem, -EINVAL, "%s is in the way, and is not a socket", path);

	/* systemd listens without taking the lock. */
	int probe = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
	if (probe < 0)
		return fail(problem, path);
	bool live = connect(probe, (const struct sockaddr *)address, sizeof(*address)) == 0 ||
		    errno == EAGAIN;
	int cause = errno;
	close(probe);
	if (live)
		return refuse_second(problem, path);
	errno = cause;
	return cause != ECONNREFUSED || unlink(path) < 0 ? fail(problem, path) : 0;
}

static void give_to_group(const char *path, const char *name)
{
	const struct group *group = getgrnam(name);

	if (group && lchown(path, (uid_t)-1, group->gr_gid) < 0 &&
	    (strcmp(path, DEFAULT_SOCKET_PATH) == 0 || strcmp(path, DRAW_SOCKET_PATH) == 0))
		log_warning("cannot give %s to the group %s: %s", path, name, strerror(errno));
}

static int make_socket(struct listener *listener, const char *path, const char *group,
		       struct problem *problem)
{
	struct sockaddr_un address = {.sun_family = AF_UNIX};

	if (*path == '\0' || strlen(path) >= sizeof(address.sun_path))
		return problem_set(problem, -EINVAL,
				   "the socket's path must be 1 to %zu bytes long: '%s'",
				   sizeof(address.sun_path) - 1, path);
	memcpy(address.sun_path, path, strlen(path));

	int error = take_lock(listener, path, problem);
	if (!error)
		error = remove_stale(&address, problem);
	if (error)
		return error;

	listener->fd = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
	if (listener->fd < 0)
		return fail(problem, path);
	mode_t mask = umask(0117);
	error = bind(listener->fd, (const struct sockaddr *)&address, sizeof(address));
	umask(mask);
	if (error || listen(listener->fd, SOMAXCONN) < 0)
		return fail(problem, path);
	listener->path = memory_copy_text(path);
	give_to_group(path, group);
	return 0;
}

static void listener_close(struct listener *listener)
{
	if (listener->path)
		unlink(listener->path);
	if (listener->fd >= 0)
		close(listener->fd);
	if (listener->lock_fd >= 0)
		close(listener->lock_fd);
	free(listener->path);
	*listener = (struct listener){.fd = -1, .lock_fd = -1};
}

int listeners_open(struct listeners *listeners, const char *path, const char *draw_path,
		   struct problem *problem)
{
	int error = 0;

	listeners->full = listeners->draw = (struct listener){.fd = -1, .lock_fd = -1};
	inherit_sockets(listeners);
	if (listeners->full.fd < 0) {
		error = make_socket(&listeners->full, path, "ooze", problem);
		if (!draw_path && strcmp(path, DEFAULT_SOCKET_PATH) == 0)
			draw_path = DRAW_SOCKET_PATH;
	}
	if (!error && draw_path && listeners->draw.fd < 0)
		error = make_socket(&listeners->draw, draw_path, "ooze-draw", problem);
	if (error)
		listeners_close(listeners);
	return error;
}

void listeners_close(struct listeners *listeners)
{
	listener_close(&listeners->full);
	listener_close(&listeners->draw);
}

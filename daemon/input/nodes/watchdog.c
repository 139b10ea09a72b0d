#include "daemon/input/nodes/watchdog.h"

#include <linux/uinput.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <sys/queue.h>
#include <sys/socket.h>
#include <unistd.h>

#include "common/clock.h"
#include "common/fd-passing.h"
#include "daemon/input/nodes/grab.h"
#include "daemon/memory.h"

#define SILENCE_MAX_MS (3 * WATCHDOG_BEAT_MS)

/* In the child, the socket replaces standard input, and all else is closed. */
#define SOCKET STDIN_FILENO

struct grab {
	LIST_ENTRY(grab) link;
	uint64_t number;
	int fds[WATCHDOG_MIRROR + 1];
	bool has_sticks;
};

LIST_HEAD(grabs, grab);

static atomic_int unfinished; /* grabs that are being given back */

static void *give_back_now(void *data)
{
	struct grab *grab = data;

	grab_give_back(grab->fds[WATCHDOG_EVENTS], grab->fds[WATCHDOG_CONTROL], grab->has_sticks);
	send(SOCKET, &grab->number, sizeof(grab->number), MSG_NOSIGNAL);
	for (size_t i = 0; i <= WATCHDOG_MIRROR; i++)
		close(grab->fds[i]);
	free(grab);
	unfinished--;
	return NULL;
}

/* Each has a thread, so that no device waits for another. */
static void give_back(struct grab *grab)
{
	pthread_t thread;

	LIST_REMOVE(grab, link);
	unfinished++;
	if (pthread_create(&thread, NULL, give_back_now, grab) == 0)
		pthread_detach(thread);
	else
		give_back_now(grab);
}

static void give_all_back(struct grabs *grabs)
{
	for (struct grab *grab = LIST_FIRST(grabs), *next; grab; grab = next) {
		next = LIST_NEXT(grab, link);
		ioctl(grab->fds[WATCHDOG_MIRROR], UI_DEV_DESTROY);
		give_back(grab);
	}
}

static void obey(struct grabs *grabs, const struct watchdog_message *message, int fd)
{
	struct grab *grab = LIST_FIRST(grabs);

	if (message->order == WATCHDOG_EVENTS) {
		grab = memory_new(sizeof(*grab));
		*grab = (struct grab){.number = message->grab,
				      .fds = {-1, -1, -1},
				      .has_sticks = message->has_sticks};
		LIST_INSERT_HEAD(grabs, grab, link);
	}
	while (grab && grab->number != message->grab)
		grab = LIST_NEXT(grab, link);

	if (grab && message->order == WATCHDOG_GIVE_BACK) {
		give_back(grab);
	} else if (grab && message->order <= WATCHDOG_MIRROR) {
		close(grab->fds[message->order]);
		grab->fds[message->order] = fd;
	} else {
		close(fd);
	}
}

static void serve(void)
{
	struct grabs grabs = LIST_HEAD_INITIALIZER(grabs);
	struct pollfd socket = {.fd = SOCKET, .events = POLLIN};

	for (;;) {
		struct watchdog_message message;
		int fd = -1;

		if (poll(&socket, 1, LIST_EMPTY(&grabs) ? -1 : SILENCE_MAX_MS) == 0)
			give_all_back(&grabs);
		else if (receive_with_fd(SOCKET, &message, sizeof(message), &fd) > 0)
			obey(&grabs, &message, fd);
		else
			break;
	}
	give_all_back(&grabs);
	while (unfinished)
		clock_sleep_until(clock_now_ns() + NS_PER_MS);
}

int watchdog_start(void)
{
	int pair[2];
	sigset_t all;

	if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, pair) < 0)
		return -1;
	/* If this fails, the socket reads as closed, just as if the child had died. */
	if (fork() != 0) {
		close(pair[1]);
		return pair[0];
	}
	/* A signal that ends the daemon often goes to its whole group. */
	sigfillset(&all);
	sigprocmask(SIG_SETMASK, &all, NULL);
	prctl(PR_SET_NAME, "ooze-input");
	dup2(pair[1], SOCKET);
	closefrom(SOCKET + 1);
	serve();
	_exit(EXIT_SUCCESS);
}

bool watchdog_send(int socket, struct watchdog_message message, int fd)
{
	return send_with_fd(socket, &message, sizeof(message), fd) > 0;
}

/* One descriptor that is readable whenever ooze_dispatch() has work, across reconnections. */
#include <string.h>
#include <sys/epoll.h>
#include <sys/timerfd.h>
#include <unistd.h>

#include "client/lib/internal.h"

/* A time that has always passed; zero would disarm the timer. */
#define AT_ONCE_NS 1

void poller_finish(struct poller *poller)
{
	if (poller->epoll_fd >= 0)
		close(poller->epoll_fd);
	if (poller->timer_fd >= 0)
		close(poller->timer_fd);
	*poller = (struct poller){.epoll_fd = -1, .timer_fd = -1};
}

static int poller_init(struct poller *poller)
{
	struct epoll_event event = {.events = EPOLLIN};

	poller->wake_ns = NEVER;
	poller->epoll_fd = epoll_create1(EPOLL_CLOEXEC);
	poller->timer_fd = timerfd_create(CLOCK_MONOTONIC, TFD_CLOEXEC | TFD_NONBLOCK);
	if (poller->epoll_fd >= 0 && poller->timer_fd >= 0 &&
	    epoll_ctl(poller->epoll_fd, EPOLL_CTL_ADD, poller->timer_fd, &event) == 0)
		return 0;

	int error = -errno;
	poller_finish(poller);
	return error;
}

static bool watch_socket(struct ooze *ooze)
{
	struct poller *poller = &ooze->poller;
	struct epoll_event event = {.events = link_backlog(ooze) ? EPOLLIN | EPOLLOUT : EPOLLIN};
	int operation = poller->socket_events ? EPOLL_CTL_MOD : EPOLL_CTL_ADD;

	if (event.events != poller->socket_events &&
	    epoll_ctl(poller->epoll_fd, operation, ooze->socket_fd, &event) < 0)
		return false;
	poller->socket_events = event.events;
	return true;
}

/* Closing the socket would not do: a forked child may still hold it. */
void poller_forget_socket(struct ooze *ooze)
{
	if (ooze->poller.socket_events)
		epoll_ctl(ooze->poller.epoll_fd, EPOLL_CTL_DEL, ooze->socket_fd, NULL);
	ooze->poller.socket_events = 0;
}

/* Setting the timer also clears it, so it is never read. */
static void wake_at(struct poller *poller, int64_t wake_ns)
{
	struct itimerspec setting = {0};

	if (wake_ns == poller->wake_ns)
		return;
	if (wake_ns != NEVER)
		setting.it_value = clock_timespec(wake_ns);
	timerfd_settime(poller->timer_fd, TFD_TIMER_ABSTIME, &setting, NULL);
	poller->wake_ns = wake_ns;
}

void poller_update(struct ooze *ooze)
{
	if (ooze->poller.epoll_fd < 0)
		return;

	/* A connection that is lost for good stays readable, as a socket at its end does. */
	bool will_wake = ooze->socket_fd >= 0 ? watch_socket(ooze) : ooze->retry_ns != NEVER;
	wake_at(&ooze->poller, will_wake && !ooze->ready.first ? ooze->retry_ns : AT_ONCE_NS);
}

int ooze_fd(struct ooze *ooze)
{
	if (!ooze)
		return -EINVAL;

	int error = ooze->poller.epoll_fd < 0 ? poller_init(&ooze->poller) : 0;
	if (error) {
		char text[128];
		return problem_set(&ooze->problem, error, "cannot make a descriptor to poll: %s",
				   strerror_r(-error, text, sizeof(text)));
	}
	poller_update(ooze);
	return ooze->poller.epoll_fd;
}

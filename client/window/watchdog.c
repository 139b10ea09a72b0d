#include "client/window/watchdog.h"

#include <signal.h>
#include <string.h>
#include <sys/param.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/timerfd.h>
#include <sys/wait.h>
#include <unistd.h>

#include "common/clock.h"
#include "protocol/window.h"

#define SILENCE_MAX_NS (WINDOW_REGION_LAPSE_MS * NS_PER_MS)

/* It has a name and a process group of its own, so that what stops its parent passes it by. */
static void watch(int timer, int connection, pid_t parent)
{
	uint64_t expiries;

	prctl(PR_SET_PDEATHSIG, SIGKILL);
	prctl(PR_SET_NAME, "ooze-watchdog");
	setpgid(0, 0);
	if (getppid() == parent && read(timer, &expiries, sizeof(expiries)) > 0)
		shutdown(connection, SHUT_RDWR);
	_exit(0);
}

int watchdog_start(struct watchdog *watchdog, int connection, struct problem *problem)
{
	pid_t parent = getpid();
	int timer = timerfd_create(CLOCK_MONOTONIC, TFD_CLOEXEC);
	pid_t pid = timer < 0 ? -1 : fork();

	if (pid == 0)
		watch(timer, connection, parent);
	if (pid < 0) {
		problem_set(problem, -E2BIG, "cannot start a watchdog: %s", strerror(errno));
		if (timer >= 0)
			close(timer);
		return -E2BIG;
	}
	*watchdog = (struct watchdog){.pid = pid, .timer = timer};
	return 0;
}

void watchdog_finish(struct watchdog *watchdog)
{
	if (watchdog->pid) {
		kill(watchdog->pid, SIGKILL);
		waitpid(watchdog->pid, NULL, 0);
		close(watchdog->timer);
	}
	*watchdog = (struct watchdog){0};
}

/* The time that was left comes with the change, so an expiry cannot slip between the two. */
void watchdog_set(struct watchdog *watchdog, bool armed, int64_t *wake_ns)
{
	const struct itimerspec wanted = {.it_value = clock_timespec(armed ? SILENCE_MAX_NS : 0)};
	struct itimerspec left = {0};

	if (!watchdog->pid || (!armed && !watchdog->armed))
		return;
	timerfd_settime(watchdog->timer, 0, &wanted, &left);
	watchdog->fired |= watchdog->armed && !left.it_value.tv_sec && !left.it_value.tv_nsec;
	watchdog->armed = armed;
	if (armed)
		*wake_ns = MIN(*wake_ns, clock_now_ns() + SILENCE_MAX_NS / 2);
}

void watchdog_check(struct watchdog *watchdog)
{
	siginfo_t ended = {0};

	if (watchdog->pid)
		waitid(P_PID, (id_t)watchdog->pid, &ended, WEXITED | WNOHANG | WNOWAIT);
	watchdog->fired |= ended.si_pid != 0;
}

#include "client/meter/standby.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

#include "client/process/tree.h"

#define POLL_MS 500

int standby_start(struct standby *standby)
{
	int ends[2];

	if (pipe2(ends, O_CLOEXEC) < 0)
		return -errno;

	pid_t leader = getpid();
	pid_t pid = fork();
	int error = -errno;
	close(ends[pid == 0]);
	if (pid < 0) {
		close(ends[1]);
		return error;
	}
	*standby = (struct standby){.pid = pid, .leader = leader, .pipe_fd = ends[pid != 0]};
	if (pid > 0)
		return 1;
	setsid();
	prctl(PR_SET_NAME, STANDBY_NAME);
	return 0;
}

void standby_wait(struct standby *standby, int signal_fd)
{
	struct pollfd sources[] = {{standby->pipe_fd, POLLIN, 0}, {signal_fd, POLLIN, 0}};
	struct signalfd_siginfo signal;
	struct process leader;

	while (poll(sources, 2, POLL_MS) <= 0 || !sources[0].revents) {
		if (read(signal_fd, &signal, sizeof(signal)) == sizeof(signal))
			kill(standby->leader, (int)signal.ssi_signo);

		/* A leader that is stopped would let the game play on. */
		if (process_read(standby->leader, &leader) && leader.stopped)
			kill(standby->leader, SIGCONT);
	}
	standby_forget(standby);
}

void standby_forget(struct standby *standby)
{
	close(standby->pipe_fd);
	*standby = (struct standby){0};
}

void standby_stop(struct standby *standby)
{
	if (!standby->pid)
		return;
	kill(standby->pid, SIGKILL);
	waitpid(standby->pid, NULL, 0);
	standby_forget(standby);
}

/* When one end of a pipe is closed for the last time, the kernel signals the other end's owner. */
int dead_man_open(struct dead_man *dead_man, int signal)
{
	for (size_t i = 0; i < DEAD_MAN_SLOTS; i++) {
		int *ends = dead_man->pipes[i];

		if (pipe2(ends, O_CLOEXEC) < 0)
			return -errno;
		for (int end = 0; end < 2; end++)
			if (fcntl(ends[end], F_SETSIG, signal) < 0 ||
			    fcntl(ends[end], F_SETFL, O_ASYNC) < 0)
				return -errno;
	}
	return 0;
}

void dead_man_set(const struct dead_man *dead_man, size_t slot, pid_t pid)
{
	for (int end = 0; end < 2; end++)
		fcntl(dead_man->pipes[slot][end], F_SETOWN, pid);
}

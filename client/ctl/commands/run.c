/*
 * `run`. An ancestor may copy a process's descriptors with no privilege, so oozectl stays above the
 * program, and as a subreaper above whatever that starts. This thread only passes signals on and
 * waits for the program; it never waits for the daemon.
 */
#include <poll.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "client/ctl/command.h"
#include "client/ctl/process/child.h"
#include "client/ctl/run/lender.h"

/* Collects orphans too. Returns the program's exit status, or -1 while it runs. */
static int reap(const struct child *child)
{
	int status;

	for (pid_t pid; (pid = waitpid(-1, &status, WNOHANG)) > 0;)
		if (pid == child->pid)
			return child_exit_status(status);
	return -1;
}

int command_run(struct context *context, const struct arguments *arguments)
{
	struct child child;

	/* `oozectl meter` knows this name, and leaves the process unfrozen. */
	prctl(PR_SET_NAME, "oozectl-run");
	prctl(PR_SET_CHILD_SUBREAPER, 1);
	int error = child_start(&child, arguments->program);
	if (error) {
		complain(0, "warning: cannot lend the display: %s", strerror(-error));
		child_exec(arguments->program);
	}
	signal(SIGPIPE, SIG_IGN); /* nobody may be reading the warnings */
	lender_start(context);

	for (;;) {
		poll(&(struct pollfd){child.signal_fd, POLLIN, 0}, 1, -1);
		if (child_pass_signal(&child) != SIGCHLD)
			continue;
		lender_pause();
		int status = reap(&child);
		if (status >= 0)
			return status;
		lender_resume();
	}
}

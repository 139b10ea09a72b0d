#include "client/ctl/process/child.h"

#include <signal.h>
#include <string.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

#include "client/ctl/context.h"
#include "common/array.h"

_Noreturn void child_exec(char **command)
{
	execvp(command[0], command);

	int cause = errno;
	next_step_suggest("command -v {}", command[0]);
	_exit(complain(cause == ENOENT ? 127 : 126, "cannot run '%s': %s", command[0],
		       strerror(cause)));
}

int child_start(struct child *child, char **command)
{
	static const int handled[] = {SIGALRM, SIGCHLD, SIGHUP,  SIGINT,  SIGQUIT,
				      SIGTERM, SIGUSR1, SIGUSR2, SIGWINCH};
	sigset_t signals;
	sigset_t original;

	sigemptyset(&signals);
	for (size_t i = 0; i < ARRAY_LENGTH(handled); i++)
		sigaddset(&signals, handled[i]);
	int signal_fd = signalfd(-1, &signals, SFD_CLOEXEC | SFD_NONBLOCK);
	if (signal_fd < 0)
		return -errno;
	signal(SIGCHLD, SIG_DFL); /* ignored, it would lose the command's status */
	sigprocmask(SIG_BLOCK, &signals, &original);

	pid_t pid = fork();
	if (pid > 0) {
		*child = (struct child){pid, signal_fd};
		return 0;
	}
	int error = -errno;
	close(signal_fd);
	sigprocmask(SIG_SETMASK, &original, NULL);
	if (pid == 0)
		child_exec(command);
	return error;
}

/*
 * What the terminal sends reaches the child by itself, but for a hang-up, which goes to the
 * session's leader alone. And what the child sends to its parent must not come back to it.
 */
static bool would_miss(const struct child *child, const struct signalfd_siginfo *signal)
{
	if (signal->ssi_code == SI_KERNEL)
		return signal->ssi_signo == SIGALRM ||
		       (signal->ssi_signo == SIGHUP && getsid(0) == getpid());
	return signal->ssi_signo != SIGCHLD && (pid_t)signal->ssi_pid != child->pid;
}

int child_pass_signal(const struct child *child)
{
	struct signalfd_siginfo signal;

	if (read(child->signal_fd, &signal, sizeof(signal)) != sizeof(signal))
		return 0;
	if (would_miss(child, &signal))
		kill(child->pid, (int)signal.ssi_signo);
	return (int)signal.ssi_signo;
}

int child_exit_status(int wait_status)
{
	return WIFSIGNALED(wait_status) ? 128 + WTERMSIG(wait_status) : WEXITSTATUS(wait_status);
}

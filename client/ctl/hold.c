/*
 * `timer hold`. The command is the user's film or game, so it runs whatever the daemon does, and
 * the hold is made again whenever the daemon or the timer comes back.
 */
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

#include "client/ctl/arguments.h"

#define FIRST_ANSWER_MS 1000
#define BEST_EFFORT_ANSWER_MS 120
#define SILENCE_MS 5000

struct hold {
	struct context *context;
	const char *pattern;
	int ticket;  /* of the hold that was asked for last */
	bool wanted; /* it has been asked for, and neither refused nor lost */
	int status;  /* of the first answer; -1 until that comes */
};

static void note_answer(struct hold *hold, int error, const char *why)
{
	hold->wanted = error >= 0;
	if (hold->status >= 0)
		return;
	hold->status = status_for_error(error);
	if (error < 0 && !(hold->status == STATUS_UNREACHABLE && hold->context->best_effort))
		complain(0, "cannot hold '%s': %s", hold->pattern, why);
}

static void ask(struct hold *hold)
{
	hold->wanted = true;
	hold->ticket = ooze_timer_hold(hold->context->ooze, hold->pattern);
	if (hold->ticket < 0)
		note_answer(hold, hold->ticket, ooze_error(hold->context->ooze));
}

static void handle(void *data, const struct ooze_message *message)
{
	struct hold *hold = data;
	enum ooze_message_kind kind = ooze_message_kind(message);
	const char *text = ooze_message_text(message);

	if (kind == OOZE_REPLY && ooze_message_ticket(message) == hold->ticket)
		note_answer(hold, ooze_message_result(message), text);
	else if (kind == OOZE_DISCONNECTED ||
		 (kind == OOZE_EVENT && strcmp(text, "timer.cancelled") == 0))
		hold->wanted = false;
	else if (!hold->wanted && (kind == OOZE_CONNECTED || strcmp(text, "timer.started") == 0))
		ask(hold);
}

static int begin_hold(struct hold *hold, int patience_ms)
{
	int status = context_connect_with(hold->context, OOZE_NONBLOCK | OOZE_RECONNECT);
	if (status != STATUS_DONE)
		return status;

	struct ooze *ooze = hold->context->ooze;
	ooze_set_handler(ooze, handle, hold);
	ooze_watch(ooze, hold->pattern);
	ask(hold);
	int error =
		ooze_sync(ooze, hold->context->best_effort ? BEST_EFFORT_ANSWER_MS : patience_ms);
	if (hold->status < 0) {
		note_answer(hold, error, ooze_error(ooze));
		hold->wanted = true; /* the request is still on its way */
	}
	return hold->status;
}

static _Noreturn void become(char **command)
{
	execvp(command[0], command);
	_exit(complain(errno == ENOENT ? 127 : 126, "cannot run '%s': %s", command[0],
		       strerror(errno)));
}

static void pass_signal(int signal_fd, pid_t child)
{
	struct signalfd_siginfo signal;

	/* What the terminal sends reaches the child by itself. */
	if (read(signal_fd, &signal, sizeof(signal)) == sizeof(signal) &&
	    signal.ssi_signo != SIGCHLD && signal.ssi_code != SI_KERNEL)
		kill(child, (int)signal.ssi_signo);
}

static int supervise(struct ooze *ooze, int signal_fd, pid_t child)
{
	struct pollfd sources[] = {{signal_fd, POLLIN, 0}, {ooze_fd(ooze), POLLIN, 0}};
	int status = 0;

	while (waitpid(child, &status, WNOHANG) == 0) {
		if (poll(sources, 2, -1) > 0 && sources[0].revents)
			pass_signal(signal_fd, child);
		ooze_dispatch(ooze, 0);
	}
	return WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
}

static int run_command(struct ooze *ooze, char **command)
{
	static const int handled[] = {SIGCHLD, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2};
	sigset_t signals;
	sigset_t original;

	sigemptyset(&signals);
	for (size_t i = 0; i < sizeof(handled) / sizeof(handled[0]); i++)
		sigaddset(&signals, handled[i]);
	signal(SIGCHLD, SIG_DFL); /* ignored, it would lose the command's status */
	sigprocmask(SIG_BLOCK, &signals, &original);

	int signal_fd = ooze ? signalfd(-1, &signals, SFD_CLOEXEC) : -1;
	pid_t child = signal_fd < 0 ? -1 : fork();
	if (child <= 0) {
		sigprocmask(SIG_SETMASK, &original, NULL);
		become(command);
	}
	int status = supervise(ooze, signal_fd, child);
	close(signal_fd);
	return status;
}

int command_timer_hold(struct context *context, int argc, char **argv)
{
	bool separated = argc >= 3 && strcmp(argv[1], "--") == 0;
	if (argc != 1 && !separated)
		return complain(STATUS_INVALID,
				"the form is: oozectl timer hold NAME [-- COMMAND...]");

	struct hold hold = {.context = context, .pattern = argv[0], .status = -1};
	int status = begin_hold(&hold, separated ? FIRST_ANSWER_MS : SILENCE_MS);
	if (separated)
		return run_command(context->ooze, argv + 2);
	if (status == STATUS_UNREACHABLE && context->best_effort)
		return STATUS_DONE;
	if (status != STATUS_DONE)
		return status;
	for (;;)
		ooze_dispatch(context->ooze, -1);
}

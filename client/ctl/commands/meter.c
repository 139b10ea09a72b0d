/*
 * `meter`: a program plays while a timer counts down, and is frozen while it does not.
 *
 * One process leads. It reads the timer four times a second and at each of its events, and brings
 * the game into line. A standby shares all that must outlive the leader, and carries on from the
 * same loop. Neither keeps the time: the daemon does, and charges only while one is connected.
 */
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

#include "client/ctl/command.h"
#include "client/ctl/meter/credit.h"
#include "client/ctl/meter/game.h"
#include "client/ctl/meter/standby.h"
#include "client/ctl/next-step.h"
#include "client/ctl/process/child.h"

#define DEFAULT_CONTINUE_NS (10 * NS_PER_SECOND)
#define TICK_MS 250
#define ENDING_TICK_MS 50
#define SILENCE_MS 1000
#define FIRST_ANSWER_MS 5000
#define PAUSE_PATIENCE_NS (5 * NS_PER_SECOND)

struct shared {
	enum verdict verdict; /* the last that was logged */
	bool ending;
	int status;
	struct credit_history history;
	struct game game;
};

struct meter {
	struct shared *shared;
	struct game *game;
	struct credit credit;
	struct standby standby;
	char **command; /* until it has been started */
	pid_t child;    /* until it has been reaped */
	const char *while_path;
	int signal_fd;
	sigset_t original_mask;
};

static void end(struct meter *meter, int status, int signal)
{
	if (meter->shared->ending)
		return;
	if (signal)
		game_end(meter->game, signal);
	else
		game_release(meter->game);
	if (meter->game->kind != GAME_CHILD || !meter->game->program.pid)
		meter->shared->status = status;
	meter->shared->ending = true;
}

static int catch_signals(struct meter *meter)
{
	static const int caught[] = {SIGCHLD, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2};
	struct sigaction action;
	sigset_t signals;

	/* The game inherits this: stopped from the keyboard, it would still be charged. */
	signal(SIGTSTP, SIG_IGN);
	signal(SIGCHLD, SIG_DFL);
	sigemptyset(&signals);
	for (size_t i = 0; i < ARRAY_LENGTH(caught); i++)
		if (sigaction(caught[i], NULL, &action) == 0 && action.sa_handler != SIG_IGN)
			sigaddset(&signals, caught[i]);
	meter->signal_fd = signalfd(-1, &signals, SFD_CLOEXEC | SFD_NONBLOCK);

	/* Writing the log must never stop or end the meter. */
	sigaddset(&signals, SIGPIPE);
	sigaddset(&signals, SIGTTOU);
	return meter->signal_fd < 0 ? -1 : sigprocmask(SIG_BLOCK, &signals, &meter->original_mask);
}

static void take_signals(struct meter *meter)
{
	struct signalfd_siginfo signal;

	while (read(meter->signal_fd, &signal, sizeof(signal)) == sizeof(signal)) {
		int number = (int)signal.ssi_signo;

		if (number == SIGUSR1 || number == SIGUSR2) {
			if (game_program_runs(meter->game))
				kill(meter->game->program.pid, number);
		} else if (number != SIGCHLD && !meter->shared->ending) {
			end(meter, 128 + number, number);
			complain(0, "meter: the game is ended: the meter got the signal '%s'",
				 strsignal(number));
		}
	}
}

static void reap(struct meter *meter)
{
	int status;

	for (pid_t pid; (pid = waitpid(-1, &status, WNOHANG)) > 0;) {
		if (pid == meter->child) {
			meter->shared->status = child_exit_status(status);
			meter->child = 0;
		} else if (pid == meter->standby.pid) {
			standby_forget(&meter->standby);
			complain(0, "meter: its second process (%d) was killed; it starts another",
				 pid);
		}
	}
}

/* In the new process, this returns only once that has become the leader. */
static void keep_a_standby(struct meter *meter)
{
	while (!meter->standby.pid && standby_start(&meter->standby) == 0) {
		pid_t leader = meter->standby.leader;

		credit_disconnect(&meter->credit);
		standby_wait(&meter->standby, meter->signal_fd);
		complain(0, "meter: its first process (%d) was killed; %d carries on", leader,
			 getpid());
		meter->child = 0;
		meter->command = NULL;
		meter->credit.patience_ms = SILENCE_MS;

		/* Whoever was waiting for the game has been told that it is over. */
		if (!meter->game->program.pid)
			end(meter, STATUS_NO, 0);
	}
}

static void start_command(struct meter *meter)
{
	pid_t pid = fork();

	if (pid == 0) {
		game_set_program(meter->game, getpid());
		sigprocmask(SIG_SETMASK, &meter->original_mask, NULL);
		child_exec(meter->command);
	}
	if (pid < 0) {
		end(meter, complain(126, "cannot run '%s': %s", meter->command[0], strerror(errno)),
		    0);
		return;
	}
	meter->child = pid;
	meter->command = NULL;
	meter->credit.patience_ms = SILENCE_MS;

	/* The child has said so too, in case this process is killed first. */
	game_set_program(meter->game, pid);
}

static void log_verdict(struct meter *meter, enum verdict verdict)
{
	const char *effect = meter->command ? "waits" : "is frozen";

	if (verdict == VERDICT_PLAY || verdict == VERDICT_FREE)
		effect = "plays";
	else if (meter->shared->ending)
		effect = meter->command ? "is not started" : "is ended";
	if (verdict != meter->shared->verdict)
		complain(0, "meter: the game %s: %s", effect, meter->credit.reason.message);
	meter->shared->verdict = verdict;
}

static void follow_credit(struct meter *meter)
{
	struct credit *credit = &meter->credit;
	bool admitted = credit->history->resumed;
	enum verdict verdict = credit_check(credit);
	bool unreachable = verdict == VERDICT_SILENT && meter->command && !admitted;

	if (verdict == VERDICT_REFUSED && meter->game->kind == GAME_PROCESS) {
		end(meter, complain_of(&credit->reason), 0);
		return;
	}
	if (verdict == VERDICT_REFUSED || unreachable)
		end(meter, status_for_error(credit->reason.error), SIGTERM);
	else if (verdict == VERDICT_GAME_OVER)
		end(meter, STATUS_NO, SIGTERM);
	else if (verdict != VERDICT_PLAY && verdict != VERDICT_FREE)
		game_freeze(meter->game);
	else if (meter->command)
		start_command(meter);
	else
		game_thaw(meter->game);
	log_verdict(meter, verdict);
	if (verdict == VERDICT_REFUSED || unreachable)
		next_step_print(status_for_error(credit->reason.error), credit->reason.message);
}

/* A launcher's other children are not the game; any other program's would play on unpaid. */
static void notice_the_end(struct meter *meter)
{
	struct game *game = meter->game;
	bool gone = game->program.pid && !game_program_runs(game);

	if ((meter->while_path && access(meter->while_path, F_OK) < 0) ||
	    (gone && game->kind == GAME_LAUNCHER)) {
		end(meter, STATUS_DONE, 0);
		if (!game->released)
			game_release(game);
	} else if (gone && !meter->shared->ending) {
		const char *survivor = game_survivor(game);

		if (survivor)
			complain(0,
				 "meter: '%s' has outlived the program, and is ended; a wrapper "
				 "must wait for its game",
				 survivor);
		end(meter, STATUS_DONE, SIGTERM);
	}
}

static void wait_for_news(struct meter *meter)
{
	struct ooze *ooze = meter->shared->ending ? NULL : meter->credit.context->ooze;
	struct pollfd sources[] = {{meter->signal_fd, POLLIN, 0}, {ooze_fd(ooze), POLLIN, 0}};

	poll(sources, ARRAY_LENGTH(sources), meter->shared->ending ? ENDING_TICK_MS : TICK_MS);
}

static void lead(struct meter *meter)
{
	int64_t give_up_ns = NEVER;

	for (;; wait_for_news(meter)) {
		reap(meter);
		keep_a_standby(meter);
		take_signals(meter);
		notice_the_end(meter);
		if (!meter->shared->ending)
			follow_credit(meter);
		if (!meter->shared->ending)
			continue;

		if (give_up_ns == NEVER)
			give_up_ns = clock_now_ns() + PAUSE_PATIENCE_NS;
		bool stopped =
			credit_stop(&meter->credit, meter->shared->verdict == VERDICT_GAME_OVER);
		if (!game_wind_down(meter->game) || meter->child ||
		    (!stopped && clock_now_ns() < give_up_ns))
			continue;
		if (!stopped)
			complain(0,
				 "meter: '%s' may run on, for it is not 'metered' and cannot be "
				 "paused: %s",
				 meter->credit.name, meter->credit.reason.message);
		standby_stop(&meter->standby);
		reap(meter);
		return;
	}
}

static int check_arguments(const struct arguments *arguments)
{
	bool command = arguments->program && arguments->program[0];
	int games = command + !!arguments_value(arguments, "pid") +
		    !!arguments_value(arguments, "launcher");
	int room = LIMIT_NAME_BYTES - (int)strlen(CONTINUE_SUFFIX);
	const char *path = arguments_text(arguments, "while");

	if (games != 1)
		return complain(STATUS_INVALID, "meter takes exactly one of '-- COMMAND...', "
						"'--pid PID' and '--launcher PID'");
	if (strlen(arguments->operands[0]) > (size_t)room)
		return complain(STATUS_INVALID,
				"the timer's name may have %d bytes, to leave room "
				"for '" CONTINUE_SUFFIX "'",
				room);
	if (path && command)
		return complain(STATUS_INVALID, "--while goes with --pid or --launcher");
	if (path && access(path, F_OK) < 0)
		return complain(STATUS_NOT_FOUND, "--while: '%s': %s", path, strerror(errno));
	return STATUS_DONE;
}

static int find_game(struct meter *meter, const struct arguments *arguments)
{
	const struct value *pid = arguments_value(arguments, "pid");
	const struct value *launcher = arguments_value(arguments, "launcher");
	struct process self;

	if (!process_read(getpid(), &self))
		return complain(STATUS_REFUSED, "meter needs /proc, to find the game's processes");
	if (pid)
		return game_attach(meter->game, GAME_PROCESS, pid->integer);
	if (launcher)
		return game_attach(meter->game, GAME_LAUNCHER, launcher->integer);
	prctl(PR_SET_CHILD_SUBREAPER, 1);
	meter->game->adopter = self.pid;
	meter->command = arguments->program;
	meter->credit.patience_ms = FIRST_ANSWER_MS;
	return STATUS_DONE;
}

int command_meter(struct context *context, const struct arguments *arguments)
{
	const struct value *grace = arguments_value(arguments, "continue");
	int status = check_arguments(arguments);
	if (status != STATUS_DONE)
		return status;

	struct shared *shared = mmap(NULL, sizeof(*shared), PROT_READ | PROT_WRITE,
				     MAP_SHARED | MAP_ANONYMOUS, -1, 0);
	if (shared == MAP_FAILED)
		return complain_of_memory();

	struct meter meter = {
		.shared = shared,
		.game = &shared->game,
		.while_path = arguments_text(arguments, "while"),
		.credit.context = context,
		.credit.name = arguments->operands[0],
		.credit.continue_ns = grace ? grace->duration_ns : DEFAULT_CONTINUE_NS,
		.credit.patience_ms = SILENCE_MS,
		.credit.history = &shared->history,
	};
	status = find_game(&meter, arguments);
	if (status == STATUS_DONE && catch_signals(&meter) < 0)
		status = complain(STATUS_REFUSED, "cannot catch signals: %s", strerror(errno));
	if (status == STATUS_DONE) {
		lead(&meter);
		close(meter.signal_fd);
		status = shared->status;
	}
	munmap(shared, sizeof(*shared));
	return status;
}

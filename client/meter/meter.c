#include "client/meter/meter.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

#include "client/meter/activity.h"
#include "client/meter/credit.h"
#include "client/meter/log.h"
#include "common/array.h"
#include "common/clock.h"

#define TICK_MS 250
#define FAST_TICK_MS 50
#define SILENCE_MS 1000
#define FIRST_ANSWER_MS 5000
#define HANDOVER_NS NS_PER_SECOND
#define REFUND_PATIENCE_NS (30 * NS_PER_SECOND)
#define GAME_OVER_NS (3 * NS_PER_SECOND)

/* Why a game that may play is not charged. */
enum waiver {
	WAIVER_NONE,
	WAIVER_GRACE,
	WAIVER_IDLE
};

struct shared {
	enum verdict verdict; /* with `waiver`, the last that was logged */
	enum waiver waiver;
	int64_t grace_ns;   /* what is left of it */
	int64_t checked_ns; /* when the credit last was */
	int64_t ending_ns;  /* 0 until the game is being ended */
	int status;
	struct problem problem;
	struct credit_history history;
	struct activity activity;
	struct game game;
};

struct meter {
	const struct meter_options *options;
	struct shared *shared;
	struct game *game;
	struct credit credit;
	struct standby standby;
	char **command; /* until it has been started */
	pid_t child;    /* until it has been reaped */
	pid_t quitter;  /* the same, for the command of --quit */
	int signal_fd;
	sigset_t original_mask;
};

/* The one place where a game is frozen or thawed while it lasts. */
static void set_frozen(struct meter *meter, bool frozen)
{
	if (frozen) {
		game_freeze(meter->game);
		meter->shared->activity.running_ns = 0;
	} else {
		game_thaw(meter->game);
	}
}

static bool start_quitter(struct meter *meter)
{
	if (!meter->options->quit || !game_survivor(meter->game))
		return false;

	pid_t main = meter->shared->activity.main.pid;
	pid_t pid = fork();
	if (pid == 0) {
		char number[16];

		snprintf(number, sizeof(number), "%d", main ? main : meter->game->program.pid);
		setenv("OOZE_GAME_PID", number, 1);
		setpgid(0, 0);
		sigprocmask(SIG_SETMASK, &meter->original_mask, NULL);
		execl("/bin/sh", "sh", "-c", meter->options->quit, (char *)NULL);
		_exit(127);
	}
	meter->quitter = pid > 0 ? pid : 0;
	return pid > 0;
}

/* With no `signal`, the game is let go. */
static void end(struct meter *meter, int exit_status, int signal)
{
	int64_t now_ns = clock_now_ns();

	if (meter->shared->ending_ns)
		return;
	if (signal) {
		game_end(meter->game, signal, now_ns + meter->options->kill_after_ns);
		if (!start_quitter(meter))
			game_end(meter->game, signal, now_ns);
	}
	if (meter->game->kind != GAME_CHILD || !meter->game->program.pid)
		meter->shared->status = W_EXITCODE(exit_status, 0);
	meter->shared->ending_ns = now_ns;
}

static int catch_signals(struct meter *meter)
{
	static const int caught[] = {SIGCHLD, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2};
	struct sigaction action;
	sigset_t signals;

	/* The game inherits this: stopped from the keyboard, it would look as if it had hung. */
	signal(SIGTSTP, SIG_IGN);
	signal(SIGCHLD, SIG_DFL);
	sigemptyset(&signals);
	for (size_t i = 0; i < ARRAY_LENGTH(caught); i++)
		if (sigaction(caught[i], NULL, &action) == 0 && action.sa_handler != SIG_IGN)
			sigaddset(&signals, caught[i]);
	meter->signal_fd = signalfd(-1, &signals, SFD_CLOEXEC | SFD_NONBLOCK);

	/* Neither writing the log nor the game's use of the terminal may stop or end the meter. */
	sigaddset(&signals, SIGTTIN);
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
		} else if (number != SIGCHLD && !meter->shared->ending_ns) {
			end(meter, 128 + number, number);
			meter_log("the game is ended: the meter got the signal '%s'",
				  strsignal(number));
		}
	}
}

static void reap(struct meter *meter)
{
	int status;

	for (pid_t pid; (pid = waitpid(-1, &status, WNOHANG)) > 0;) {
		if (pid == meter->child) {
			meter->shared->status = status;
			meter->child = 0;
		} else if (pid == meter->quitter) {
			meter->quitter = 0;
			if (status == 0)
				continue;
			meter_log("the command of --quit failed");
			game_end(meter->game, meter->game->quit_signal, clock_now_ns());
		} else if (pid == meter->standby.pid) {
			standby_forget(&meter->standby);
			meter_log("its second process (%d) was killed; it starts another", pid);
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
		meter_log("its first process (%d) was killed; %d carries on", leader, getpid());
		meter->child = meter->quitter = 0;
		meter->command = NULL;
		meter->shared->activity.running_ns = 0;
		meter->credit.patience_ms = SILENCE_MS;

		/* Whoever was waiting for the game has been told that it is over. */
		if (!meter->game->program.pid)
			end(meter, 1, 0);
	}
}

static void start_command(struct meter *meter)
{
	pid_t pid = fork();

	if (pid == 0) {
		game_set_program(meter->game, getpid());
		sigprocmask(SIG_SETMASK, &meter->original_mask, NULL);
		meter->options->exec(meter->command);
	}
	if (pid < 0) {
		meter_log("cannot run '%s': %s", meter->command[0], strerror(errno));
		end(meter, 126, 0);
		return;
	}
	meter->child = pid;
	meter->command = NULL;
	meter->credit.patience_ms = SILENCE_MS;

	/* The child has said so too, in case this process is killed first. */
	game_set_program(meter->game, pid);
}

/* For a game that may play, and has been thawed. */
static enum waiver charge(struct meter *meter)
{
	struct shared *shared = meter->shared;
	int64_t idle_ns = 0;
	bool running = activity_check(&shared->activity, meter->game, &idle_ns);

	if (shared->waiver == WAIVER_GRACE)
		shared->grace_ns -= clock_now_ns() - shared->checked_ns;
	if (running && shared->grace_ns <= 0) {
		credit_charge(&meter->credit);
		return WAIVER_NONE;
	}
	credit_waive(&meter->credit, idle_ns);
	return shared->grace_ns > 0 ? WAIVER_GRACE : WAIVER_IDLE;
}

static void log_verdict(struct meter *meter, enum verdict verdict, enum waiver waiver)
{
	static const char *const playing[] = {
		[WAIVER_NONE] = "plays",
		[WAIVER_GRACE] = "loads, at no charge",
		[WAIVER_IDLE] = "is stopped or gone, and is not charged",
	};
	struct shared *shared = meter->shared;
	const char *effect = meter->command ? "waits" : "is frozen";

	if (verdict == VERDICT_PLAY || verdict == VERDICT_FREE)
		effect = playing[waiver];
	else if (shared->ending_ns && meter->game->quit_signal)
		effect = meter->command ? "is not started" : "is ended";
	if (verdict != shared->verdict || waiver != shared->waiver)
		meter_log("the game %s: %s", effect, meter->credit.reason.message);
	shared->verdict = verdict;
	shared->waiver = waiver;
}

/* A program that was running before the meter is not the meter's to end, so it is left frozen. */
static void refuse(struct meter *meter)
{
	meter->shared->problem = meter->credit.reason;
	end(meter, 0, meter->game->kind == GAME_PROCESS ? 0 : SIGTERM);
}

static void follow_credit(struct meter *meter)
{
	struct credit *credit = &meter->credit;
	enum verdict verdict = credit_check(credit);
	enum waiver waiver = WAIVER_NONE;
	bool plays = verdict == VERDICT_PLAY || verdict == VERDICT_FREE;

	if (plays && meter->command)
		start_command(meter);
	set_frozen(meter, !plays);
	/* A frozen game would act on its input later, and its compositor may drop it meanwhile. */
	if (verdict != VERDICT_SILENT && verdict != VERDICT_REFUSED)
		credit_keep_input(credit, !plays && !meter->command);
	if (verdict == VERDICT_SILENT && meter->command && !credit->history->admitted &&
	    credit->reason.error != -EBUSY)
		verdict = VERDICT_REFUSED;
	if (verdict == VERDICT_REFUSED)
		refuse(meter);
	else if (verdict == VERDICT_GAME_OVER)
		end(meter, 1, SIGTERM);
	else if (verdict == VERDICT_PLAY)
		waiver = charge(meter);
	meter->shared->checked_ns = clock_now_ns();
	log_verdict(meter, verdict, waiver);
}

/* What a program leaves behind would play on unpaid. */
static void notice_the_end(struct meter *meter)
{
	const char *while_path = meter->options->while_path;
	struct game *game = meter->game;
	bool gone = game->program.pid && !game_program_runs(game);

	if (game->released)
		return;
	if ((while_path && access(while_path, F_OK) < 0) || (gone && game->kind == GAME_LAUNCHER)) {
		end(meter, 0, 0);
		credit_stop(&meter->credit);
		game_release(game);
		meter_log("the game has finished");
	} else if (gone && !meter->shared->ending_ns) {
		const char *survivor = game_survivor(game);

		if (survivor)
			meter_log(
				"'%s' has outlived the program, and is ended; a wrapper must wait "
				"for its game",
				survivor);
		end(meter, 0, SIGTERM);
	}
}

static void wait_for_news(struct meter *meter)
{
	const struct shared *shared = meter->shared;
	struct ooze *ooze = shared->ending_ns ? NULL : meter->credit.connection.ooze;
	struct pollfd sources[] = {{meter->signal_fd, POLLIN, 0}, {ooze_fd(ooze), POLLIN, 0}};
	bool fast = shared->ending_ns || shared->waiver != WAIVER_NONE ||
		    meter->credit.reason.error == -EBUSY;

	poll(sources, ARRAY_LENGTH(sources), fast ? FAST_TICK_MS : TICK_MS);
}

static bool leaves_frozen(const struct meter *meter)
{
	return meter->shared->problem.error && meter->game->kind == GAME_PROCESS;
}

/* The countdown, and GAME OVER with it, ends with the connection. */
static bool has_finished(struct meter *meter)
{
	const struct shared *shared = meter->shared;
	int64_t passed_ns = clock_now_ns() - shared->ending_ns;
	bool stopped = credit_stop(&meter->credit) || passed_ns >= REFUND_PATIENCE_NS;

	if (leaves_frozen(meter))
		return true;
	if (!game_wind_down(meter->game) || meter->child || !stopped)
		return false;
	return shared->verdict != VERDICT_GAME_OVER || passed_ns >= GAME_OVER_NS ||
	       !credit_shows_game_over(&meter->credit);
}

static void lead(struct meter *meter)
{
	for (;; wait_for_news(meter)) {
		reap(meter);
		keep_a_standby(meter);
		take_signals(meter);
		notice_the_end(meter);
		if (!meter->shared->ending_ns)
			follow_credit(meter);
		if (meter->shared->ending_ns && has_finished(meter))
			break;
	}
	if (meter->quitter)
		kill(-meter->quitter, SIGKILL);
	standby_stop(&meter->standby);
	game_close(meter->game, leaves_frozen(meter));
	credit_disconnect(&meter->credit);
}

int meter_run(const struct meter_options *options, struct problem *problem)
{
	struct shared *shared = mmap(NULL, sizeof(*shared), PROT_READ | PROT_WRITE,
				     MAP_SHARED | MAP_ANONYMOUS, -1, 0);
	if (shared == MAP_FAILED) {
		meter_log("out of memory");
		return problem_set(problem, -ENOMEM, "out of memory");
	}

	struct meter meter = {
		.options = options,
		.shared = shared,
		.game = &shared->game,
		.command = options->command,
		.credit.socket_path = options->socket_path,
		.credit.name = options->timer,
		.credit.tag = options->tag,
		.credit.continue_ns = options->continue_ns,
		.credit.patience_ms = options->command ? FIRST_ANSWER_MS : SILENCE_MS,
		.credit.history = &shared->history,
	};
	shared->grace_ns = options->grace_ns;
	shared->game.kill_after_ns = options->kill_after_ns;
	if (catch_signals(&meter) < 0)
		problem_set(&shared->problem, -EIO, "cannot catch signals: %s", strerror(errno));
	else
		game_open(meter.game, options->kind, options->pid, options->while_path,
			  &shared->problem);
	meter.credit.give_up_ns = clock_now_ns() + HANDOVER_NS;
	if (shared->problem.error)
		meter_log("%s", shared->problem.message);
	else
		lead(&meter);

	*problem = shared->problem;
	int status = problem->error ? problem->error : shared->status;
	munmap(shared, sizeof(*shared));
	return status;
}

/*
 * What a client pays: a round trip beside a bare echo server's, oozectl beside /bin/true, and the
 * library's share of a frame. The two sides of a row take turns, so both meet the same machine.
 */
#include <fcntl.h>
#include <sched.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <sys/wait.h>
#include <unistd.h>

#include "client/ooze.h"
#include "common/clock.h"

#define TURNS 40
#define SAMPLES_PER_TURN_MAX 500

static char folder[] = "/tmp/ooze-bench-XXXXXX";
static struct sockaddr_un address = {.sun_family = AF_UNIX};
static pid_t daemon_pid;
static pid_t echo_pid;
static cpu_set_t all_cores;

struct side {
	void (*work)(const struct side *side);
	int fd;
	const char *line;
	const char *reply; /* how it must begin */
	const char *const *command;
	struct ooze *ooze;
};

static void require(bool holds, const char *what)
{
	if (holds)
		return;
	fprintf(stderr, "cannot %s\n", what);
	exit(EXIT_FAILURE);
}

static pid_t spawn(const char *const *command)
{
	posix_spawn_file_actions_t actions;
	pid_t pid = 0;

	posix_spawn_file_actions_init(&actions);
	posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
	require(posix_spawn(&pid, command[0], &actions, NULL, (char **)command, environ) == 0,
		"spawn");
	posix_spawn_file_actions_destroy(&actions);
	return pid;
}

static void run_process(const struct side *side)
{
	int status = 0;

	require(waitpid(spawn(side->command), &status, 0) > 0 && status == 0, "run the command");
}

static void round_trip(const struct side *side)
{
	char reply[512];
	ssize_t length = write(side->fd, side->line, strlen(side->line)) > 0
				 ? read(side->fd, reply, sizeof(reply))
				 : 0;

	require(length > 0 && reply[length - 1] == '\n' && *reply == *side->reply, "get a reply");
}

static void typed_call(const struct side *side)
{
	struct ooze_timer timer;

	require(ooze_timer_get(side->ooze, "tea", &timer) == 0, "read the timer");
}

static void play_frame(const struct side *side)
{
	for (int i = 0; i < 4; i++)
		ooze_pointer_move(side->ooze, "player", 100.25 + i, 200.5, NULL);
	ooze_dispatch(side->ooze, 0);
}

static int compare(const void *a, const void *b)
{
	return (*(const int64_t *)a > *(const int64_t *)b) -
	       (*(const int64_t *)a < *(const int64_t *)b);
}

/* Gives the median of each side, in microseconds. */
static void measure(const struct side *sides, size_t count, size_t per_turn, double *medians)
{
	static int64_t samples_ns[2][TURNS * SAMPLES_PER_TURN_MAX];

	for (size_t turn = 0; turn < TURNS * count; turn++) {
		const struct side *side = &sides[turn % count];
		for (size_t i = 0; i < per_turn; i++) {
			int64_t start_ns = clock_now_ns();
			side->work(side);
			samples_ns[turn % count][turn / count * per_turn + i] =
				clock_now_ns() - start_ns;
		}
	}
	for (size_t i = 0; i < count; i++) {
		qsort(samples_ns[i], TURNS * per_turn, sizeof(int64_t), compare);
		int64_t median_ns = samples_ns[i][TURNS * per_turn / 2];
		medians[i] = (double)median_ns / 1000;
	}
}

/* A ratio of 0 is no target. */
static void print_row(const char *work, struct side ours, struct side peer, const char *peer_name,
		      double ratio)
{
	double medians[2];

	measure((struct side[]){ours, peer}, 2, ours.command ? 15 : SAMPLES_PER_TURN_MAX, medians);
	printf("{\"work\": \"%s\", \"ours\": %.2f, \"peer\": %.2f, \"peer_name\": \"%s\", "
	       "\"unit\": \"µs\"",
	       work, medians[0], medians[1], peer_name);
	if (ratio > 0)
		printf(", \"target\": \"within %gx\", \"met\": %s", ratio,
		       medians[0] <= ratio * medians[1] ? "true" : "false");
	puts("}");
}

static int start_echo_server(void)
{
	int ends[2];

	require(socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) == 0, "make a socket");
	echo_pid = fork();
	if (echo_pid == 0) {
		char bytes[512];
		ssize_t length = 0;
		close(ends[0]);
		do
			length = read(ends[1], bytes, sizeof(bytes));
		while (length > 0 && write(ends[1], bytes, (size_t)length) > 0);
		_exit(EXIT_SUCCESS);
	}
	close(ends[1]);
	return ends[0];
}

static void stop_daemon(void)
{
	kill(daemon_pid, SIGTERM);
	kill(daemon_pid, SIGCONT);
	waitpid(daemon_pid, NULL, 0);
	waitpid(spawn((const char *[]){"/bin/rm", "-r", folder, NULL}), NULL, 0);
}

static int start_daemon(void)
{
	int fd = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);

	require(fd >= 0 && mkdtemp(folder), "make a socket");
	snprintf(address.sun_path, sizeof(address.sun_path), "%s/sock", folder);
	setenv("OOZE_SOCKET", address.sun_path, 1);
	daemon_pid = spawn((const char *[]){"daemon/oozed", "--output", "headless", "--no-input",
					    "--config", "/dev/null", "--state-dir", folder, NULL});
	atexit(stop_daemon);
	for (int64_t deadline_ns = clock_deadline_ns(10000);
	     connect(fd, (struct sockaddr *)&address, sizeof(address)) < 0;
	     clock_sleep_until(clock_deadline_ns(5)))
		require(clock_now_ns() < deadline_ns, "start the daemon");
	return fd;
}

static void pin(pid_t pid, int nth_core)
{
	cpu_set_t one;

	CPU_ZERO(&one);
	for (size_t core = 0; core < CPU_SETSIZE; core++)
		if (CPU_ISSET(core, &all_cores) && nth_core-- == 0)
			CPU_SET(core, &one);
	require(sched_setaffinity(pid, sizeof(one), &one) == 0, "choose a core");
}

/* Waking another core costs more than a request does, so the scheduler is not left to choose. */
static void place_servers(int nth_core)
{
	pin(0, 0);
	pin(daemon_pid, nth_core);
	pin(echo_pid, nth_core);
}

static void measure_frames(void)
{
	struct side game = {.work = play_frame};
	double median = 0;

	require(ooze_connect(NULL, OOZE_NONBLOCK, &game.ooze) == 0, "connect");
	kill(daemon_pid, SIGSTOP);
	measure(&game, 1, 100, &median);
	printf("{\"work\": \"A frame's 4 libooze calls and dispatch, with the daemon stopped\", "
	       "\"ours\": %.2f, \"unit\": \"µs\"}\n",
	       median);
	ooze_destroy(game.ooze);
}

int main(void)
{
	const char *question = "timer get tea\n";
	struct side echo = {round_trip, start_echo_server(), question, .reply = question};
	struct side raw = {round_trip, start_daemon(), question, .reply = "ok"};
	struct side typed = {.work = typed_call};
	const char *oozectl[] = {"client/oozectl", "timer", "start", "tea", "1h", NULL};

	require(ooze_connect(NULL, 0, &typed.ooze) == 0, "connect");
	require(ooze_timer_start(typed.ooze, "tea", 3600, NULL) == 0, "start a timer");
	require(sched_getaffinity(0, sizeof(all_cores), &all_cores) == 0, "count the cores");
	place_servers(0);
	print_row("One request and its reply, on one core", raw, echo, "echo server", 1.2);
	if (CPU_COUNT(&all_cores) > 1) {
		place_servers(1);
		print_row("One request and its reply, across cores", raw, echo, "echo server", 1.2);
	}
	print_row("The same through `ooze_timer_get()`", typed, echo, "echo server", 0);
	sched_setaffinity(0, sizeof(all_cores), &all_cores);
	print_row("`oozectl timer start`, as a whole process",
		  (struct side){run_process, .command = oozectl},
		  (struct side){run_process, .command = (const char *[]){"/bin/true", NULL}},
		  "/bin/true", 2.5);
	ooze_destroy(typed.ooze);
	measure_frames();
	return EXIT_SUCCESS;
}

/* ooze-window: shows the daemon's frames in a Wayland or X11 session. */
#include <err.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <sys/signalfd.h>
#include <unistd.h>

#include "client/ooze.h"
#include "client/window/children.h"
#include "client/window/config-watch.h"
#include "client/window/session.h"
#include "client/window/watchdog.h"
#include "common/array.h"
#include "common/clock.h"

/* The user unit does not start again after either of these. */
enum {
	EXIT_USAGE = 2,
	EXIT_UNSUPPORTED = 3,
};

struct program {
	struct arguments arguments;
	struct picture picture;
	struct channel channel;
	struct session *session;
	struct watchdog watchdog;
	struct children children;
	struct config_watch config_watch;
	int signals;
	bool command_started;
	bool ended;
};

static bool is_set(const char *variable)
{
	const char *value = getenv(variable);

	return value && *value;
}

/* Wayland comes first: a window of Xwayland's is not above the session's own. */
static int open_session(struct program *program, struct problem *problem)
{
	bool preview = program->arguments.preview;
	bool wayland = is_set("WAYLAND_DISPLAY");
	const struct session_type *type = preview ? &x11_preview : &x11_overlay;
	enum window_kind kind = wayland ? WINDOW_WAYLAND : WINDOW_X11;

	channel_init(&program->channel, program->arguments.socket, preview ? WINDOW_PREVIEW : kind,
		     &program->picture);
	program->channel.screen = program->arguments.screen;
	if (!wayland && !is_set("DISPLAY"))
		return problem_set(problem, -ENOENT,
				   "there is no session: neither WAYLAND_DISPLAY nor DISPLAY is "
				   "set. Start ooze-window from the session's start-up file");
	if (wayland)
		type = preview ? &wayland_preview : &wayland_overlay;
	program->session = calloc(1, type->size);
	if (!program->session)
		return problem_set(problem, -E2BIG, "out of memory");
	*program->session = (struct session){type, &program->arguments, &program->picture,
					     &program->channel, .waits[1].fd = -1};

	int error = type->init(program->session, problem);
	if (error || preview)
		return error;
	return watchdog_start(&program->watchdog, program->session->waits[0].fd, problem);
}

static void close_session(struct program *program)
{
	watchdog_finish(&program->watchdog);
	if (program->session)
		program->session->type->finish(program->session);
	free(program->session);
	program->session = NULL;
	channel_finish(&program->channel);
}

static bool daemon_is_out_of_reach(const char *socket)
{
	struct ooze *ooze = NULL;
	int error = ooze_connect(socket, 0, &ooze);

	ooze_destroy(ooze);
	return error == -ENOTCONN || error == -EACCES;
}

static int start_private_daemon(struct program *program, struct problem *problem)
{
	int error = children_start_daemon(&program->children, program->arguments.config, problem);

	if (error)
		return error;
	program->channel.socket_path = program->children.socket;
	printf("# This preview has a daemon of its own. To point oozectl at it:\n"
	       "export OOZE_SOCKET='%s'\n",
	       program->children.socket);
	fflush(stdout);
	return 0;
}

/* By the first frame the daemon knows the window's size, which the command may ask for. */
static int start_command(struct program *program, struct problem *problem)
{
	if (!program->arguments.command || program->command_started ||
	    !program->channel.frame_waiting)
		return 0;
	program->command_started = true;
	return children_start_command(&program->children, program->arguments.command,
				      program->channel.socket_path, problem);
}

static int take_signal(struct program *program, struct problem *problem)
{
	struct signalfd_siginfo signal;

	if (read(program->signals, &signal, sizeof(signal)) < 0)
		return 0;

	watchdog_check(&program->watchdog);

	int result = signal.ssi_signo == SIGCHLD ? children_reap(&program->children, problem) : 1;
	program->ended = result > 0;
	return MIN(result, 0);
}

/* The watchdog is armed from before the session has an input region until it has none again. */
static int update_session(struct program *program, int64_t *wake_ns, struct problem *problem)
{
	struct watchdog *watchdog = &program->watchdog;
	struct session *session = program->session;

	if (!watchdog->armed)
		watchdog_set(watchdog, channel_takes_input(&program->channel), wake_ns);

	int error = session->type->update(session, wake_ns, problem);
	watchdog_set(watchdog, channel_takes_input(&program->channel), wake_ns);
	return error;
}

static int run_once(struct program *program, struct problem *problem)
{
	struct session *session = program->session;
	int64_t wake_ns = NEVER;
	struct pollfd daemon;
	int error = update_session(program, &wake_ns, problem);

	if (program->watchdog.fired) {
		warnx("the watchdog has removed the window, to give the program its input back");
		close_session(program);
		return open_session(program, problem);
	}
	if (!error && !session->ended)
		error = channel_prepare(&program->channel, &daemon, &wake_ns, problem);
	if (error || session->ended)
		return error;
	if (config_watch_is_due(&program->config_watch, &wake_ns) && program->children.daemon)
		kill(program->children.daemon, SIGHUP);

	struct pollfd waits[] = {daemon,
				 {program->signals, POLLIN, 0},
				 session->waits[0],
				 session->waits[1],
				 {program->config_watch.fd, POLLIN, 0}};
	struct timespec timeout = clock_timespec(MAX(wake_ns - clock_now_ns(), 0));
	if (ppoll(waits, ARRAY_LENGTH(waits), wake_ns == NEVER ? NULL : &timeout, NULL) < 0)
		return 0;
	session->waits[0] = waits[2];
	session->waits[1] = waits[3];
	error = channel_receive(&program->channel, problem);
	if (waits[4].revents)
		config_watch_take(&program->config_watch);
	if (!error && waits[1].revents)
		error = take_signal(program, problem);
	return error ? error : start_command(program, problem);
}

static int catch_signals(struct program *program, struct problem *problem)
{
	static const int numbers[] = {SIGINT, SIGTERM, SIGHUP, SIGCHLD};
	sigset_t caught;

	sigemptyset(&caught);
	for (size_t i = 0; i < ARRAY_LENGTH(numbers); i++)
		sigaddset(&caught, numbers[i]);
	sigprocmask(SIG_BLOCK, &caught, NULL);
	program->signals = signalfd(-1, &caught, SFD_CLOEXEC | SFD_NONBLOCK);
	if (program->signals < 0)
		return problem_set(problem, -EIO, "cannot wait for signals: %s", strerror(errno));
	return 0;
}

static int show(struct program *program, struct problem *problem)
{
	const struct arguments *arguments = &program->arguments;
	int error = open_session(program, problem);

	config_watch_init(&program->config_watch, arguments->config);
	if (!error)
		error = catch_signals(program, problem);
	if (!error && arguments->preview &&
	    (arguments->private_daemon || daemon_is_out_of_reach(arguments->socket)))
		error = start_private_daemon(program, problem);
	while (!error && !program->ended && !program->session->ended)
		error = run_once(program, problem);

	close_session(program);
	config_watch_finish(&program->config_watch);
	children_finish(&program->children);
	return error;
}

int main(int argc, char **argv)
{
	static struct program program;
	struct arguments *arguments = &program.arguments;
	struct backdrop *backdrop = NULL;
	struct problem problem;

	signal(SIGPIPE, SIG_IGN);
	if (arguments_parse(arguments, argc, argv, &problem))
		errx(EXIT_USAGE, "%s\nTry: ooze-window --help", problem.message);
	if (arguments->help || arguments->version) {
		fputs(arguments->help ? arguments_help : "ooze-window " PACKAGE_VERSION "\n",
		      stdout);
		return EXIT_SUCCESS;
	}
	if (arguments->preview && backdrop_create(arguments->backdrop, &backdrop, &problem))
		errx(EXIT_USAGE, "--backdrop: %s\nTry: ooze-window --help", problem.message);
	if (backdrop && !arguments->width)
		backdrop_size(backdrop, &arguments->width, &arguments->height);

	picture_init(&program.picture, backdrop);
	int error = show(&program, &problem);
	picture_finish(&program.picture);
	if (error)
		errx(error == -ENOTSUP ? EXIT_UNSUPPORTED : EXIT_FAILURE,
		     "%s\nTry: man ooze-window", problem.message);
	return program.children.command_status;
}

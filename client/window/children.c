#include "client/window/children.h"

#include <err.h>
#include <ftw.h>
#include <libgen.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "client/ooze.h"
#include "common/clock.h"

#define EXIT_NOT_FOUND 127
#define EXIT_SIGNALLED 128

/* The daemon gets a process group of its own, so that Ctrl-C ends the preview before it. */
static int spawn(pid_t *child, const char *const *command, const char *socket, bool own_group,
		 struct problem *problem)
{
	pid_t parent = getpid();
	pid_t pid = fork();
	sigset_t none;

	if (pid < 0)
		return problem_set(problem, -E2BIG, "cannot start %s: %s", command[0],
				   strerror(errno));
	if (pid > 0) {
		*child = pid;
		return 0;
	}
	sigemptyset(&none);
	sigprocmask(SIG_SETMASK, &none, NULL);
	signal(SIGPIPE, SIG_DFL);
	prctl(PR_SET_PDEATHSIG, SIGTERM);
	if (own_group)
		setpgid(0, 0);
	if (socket)
		setenv("OOZE_SOCKET", socket, 1);
	if (getppid() == parent)
		execvp(command[0], (char *const *)command);
	warn("cannot run %s", command[0]);
	_exit(EXIT_NOT_FOUND);
}

/* The daemon that came with this program is the one whose protocol it speaks. */
static const char *find_daemon(char path[PATH_MAX])
{
	const char *chosen = getenv("OOZE_DAEMON");
	char self[PATH_MAX];

	if (chosen && *chosen)
		return chosen;
	if (!realpath("/proc/self/exe", self))
		return "oozed";
	snprintf(path, PATH_MAX, "%s/oozed", dirname(self));
	return access(path, X_OK) == 0 ? path : "oozed";
}

static int make_folder(struct children *children, struct problem *problem)
{
	const char *runtime = getenv("XDG_RUNTIME_DIR");
	const char *parent = runtime && *runtime ? runtime : P_tmpdir;
	char folder[PATH_MAX];

	snprintf(folder, sizeof(folder), "%s/ooze-XXXXXX", parent);
	if (!mkdtemp(folder))
		return problem_set(problem, -EIO, "cannot make a folder in %s: %s", parent,
				   strerror(errno));
	memcpy(children->folder, folder, sizeof(folder));
	snprintf(children->socket, sizeof(children->socket), "%s/ooze.sock", folder);
	return 0;
}

int children_start_daemon(struct children *children, const char *config, struct problem *problem)
{
	char path[PATH_MAX];
	const char *command[] = {
		find_daemon(path),
		"--output=window",
		"--no-input",
		"--set=storage.volatile=yes",
		"--state-dir",
		children->folder,
		"--config",
		config ? config : "/dev/null",
		NULL,
	};
	struct ooze *ooze = NULL;
	int error = make_folder(children, problem);

	if (!error)
		error = spawn(&children->daemon, command, children->socket, true, problem);
	while (!error && ooze_connect(children->socket, 0, &ooze) < 0) {
		clock_sleep_until(clock_deadline_ns(10));
		error = children_reap(children, problem);
	}
	ooze_destroy(ooze);
	return error;
}

int children_start_command(struct children *children, char **command, const char *socket,
			   struct problem *problem)
{
	return spawn(&children->command, (const char *const *)command, socket, false, problem);
}

int children_reap(struct children *children, struct problem *problem)
{
	int status;

	if (children->command && waitpid(children->command, &status, WNOHANG) > 0) {
		children->command = 0;
		children->command_status =
			WIFEXITED(status) ? WEXITSTATUS(status) : EXIT_SIGNALLED + WTERMSIG(status);
		return 1;
	}
	if (children->daemon && waitpid(children->daemon, &status, WNOHANG) > 0) {
		children->daemon = 0;
		return problem_set(problem, -EIO, "the private daemon has ended");
	}
	return 0;
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *walk)
{
	return remove(path);
}

/* The command is not waited for, since it may ignore the signal. */
void children_finish(struct children *children)
{
	if (children->command)
		kill(children->command, SIGTERM);
	if (children->daemon) {
		kill(children->daemon, SIGTERM);
		waitpid(children->daemon, NULL, 0);
	}
	if (*children->folder)
		nftw(children->folder, remove_entry, 4, FTW_DEPTH | FTW_PHYS);
}

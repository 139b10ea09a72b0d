#include "client/meter/orphan.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "common/array.h"
#include "common/clock.h"
#include "common/io.h"

#define MARK "OOZE_METER_GAME"

#define FOR_EACH_VARIABLE(variable, environment)                                                   \
	for (const char *variable = (environment)->data;                                           \
	     variable < (environment)->data + (environment)->length;                               \
	     variable += strlen(variable) + 1)

static bool read_environment(pid_t pid, struct buffer *environment, uid_t *user)
{
	struct stat status;
	char path[32];

	snprintf(path, sizeof(path), "/proc/%d/environ", pid);
	if (stat(path, &status) < 0)
		return false;
	*user = status.st_uid;
	return io_read_file(path, SIZE_MAX, environment) == 0 && environment->length > 0;
}

/* The kernel does not say which processes are subreapers, so make an orphan and see who gets it. */
static pid_t find_reaper(void)
{
	pid_t reaper = 1;
	int ends[2];

	if (pipe(ends) < 0)
		return reaper;

	pid_t child = fork();
	if (child == 0) {
		pid_t parent = getpid();

		if (fork() != 0)
			_exit(0);
		while ((reaper = getppid()) == parent)
			clock_sleep_until(clock_now_ns() + NS_PER_MS);
		_exit(write(ends[1], &reaper, sizeof(reaper)) < 0);
	}
	close(ends[1]);
	if (child < 0 || read(ends[0], &reaper, sizeof(reaper)) != sizeof(reaper))
		reaper = 1;
	close(ends[0]);
	if (child > 0)
		waitpid(child, NULL, 0);
	return reaper;
}

void orphan_test_mark(struct orphan_test *test)
{
	char value[48];

	snprintf(value, sizeof(value), "%d.%" PRId64, getpid(), clock_now_ns());
	setenv(MARK, value, 1);
	*test = (struct orphan_test){.reaper = find_reaper(), .user = geteuid()};
	buffer_printf(&test->environment, MARK "=%s", value);
}

static uint64_t ticks_at_change(const char *path)
{
	struct timespec date;
	struct timespec uptime;
	struct stat file;

	if (stat(path, &file) < 0)
		return 0;
	clock_gettime(CLOCK_BOOTTIME, &uptime);
	clock_gettime(CLOCK_REALTIME, &date);

	double seconds = (double)(uptime.tv_sec - (date.tv_sec - file.st_mtim.tv_sec)) +
			 (double)(uptime.tv_nsec - (date.tv_nsec - file.st_mtim.tv_nsec)) / 1e9;
	return seconds > 0 ? (uint64_t)(seconds * (double)sysconf(_SC_CLK_TCK)) : 0;
}

void orphan_test_copy(struct orphan_test *test, pid_t program, const char *launch_path)
{
	*test = (struct orphan_test){.reaper = find_reaper()};
	test->launch = launch_path ? ticks_at_change(launch_path) : 0;
	read_environment(program, &test->environment, &test->user);
}

/* Shells change these as they start, and drop those whose names they could not use. */
static bool is_inherited(const char *variable)
{
	static const char *const changed[] = {
		"_=", "COLUMNS=", "LINES=", "OLDPWD=", "PS1=", "PS2=", "PWD=", "SHLVL="};
	size_t name = strcspn(variable, "=%.-");

	for (size_t i = 0; i < ARRAY_LENGTH(changed); i++)
		if (strncmp(variable, changed[i], name + 1) == 0)
			return false;
	return variable[name] == '=';
}

/* A wrapper may add to a search path. */
static bool has_variable(const struct buffer *environment, const char *wanted)
{
	size_t name = strcspn(wanted, "=") + 1;
	bool is_path = memmem(wanted, name, "PATH=", strlen("PATH="));

	FOR_EACH_VARIABLE(variable, environment)
		if (strncmp(variable, wanted, name) == 0)
			return is_path ? strstr(variable + name, wanted + name) != NULL
				       : strcmp(variable, wanted) == 0;
	return false;
}

bool orphan_test_passes(const struct orphan_test *test, const struct process *process)
{
	struct buffer environment = {0};
	size_t inherited = 0;
	size_t found = 0;
	uid_t user;

	if ((process->parent == 1 || process->parent == test->reaper) && test->environment.data &&
	    process->start >= test->launch && read_environment(process->pid, &environment, &user) &&
	    user == test->user)
		FOR_EACH_VARIABLE(variable, &test->environment) {
			inherited += is_inherited(variable);
			found += is_inherited(variable) && has_variable(&environment, variable);
		}
	buffer_finish(&environment);
	return found > 0 && found == inherited;
}

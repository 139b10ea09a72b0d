#include "client/meter/cgroup.h"

#include <fcntl.h>
#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/io.h"

#define PREFIX "/ooze-game-"
#define CLOSE_TRIES 10

static bool write_number(const struct cgroup *cgroup, const char *file, int number)
{
	char path[PATH_MAX + 32];

	snprintf(path, sizeof(path), "%s/%s", cgroup->path, file);
	int fd = cgroup->path[0] ? open(path, O_WRONLY | O_CLOEXEC) : -1;
	if (fd < 0)
		return false;

	bool written = dprintf(fd, "%d", number) > 0;
	close(fd);
	return written;
}

/* Appends the folder of a process's cgroup. */
static bool find_folder(pid_t pid, struct buffer *folder)
{
	bool unified = access("/sys/fs/cgroup/cgroup.controllers", F_OK) == 0;
	struct buffer lines = {0};
	char path[32];

	snprintf(path, sizeof(path), "/proc/%d/cgroup", pid);
	buffer_append_text(&lines, "\n");
	const char *line =
		io_read_file(path, SIZE_MAX, &lines) == 0 ? strstr(lines.data, "\n0::/") : NULL;
	if (line) {
		line += strlen("\n0::");
		buffer_printf(folder, "/sys/fs/cgroup%s%.*s", unified ? "" : "/unified",
			      line[1] == '\n' ? 0 : (int)strcspn(line, "\n"), line);
	}
	buffer_finish(&lines);
	return line && !folder->failed;
}

/* A meter that was killed with its game has left an empty cgroup. */
static void remove_stale(const char *parent)
{
	char pattern[PATH_MAX];
	struct process program;
	glob_t found;

	snprintf(pattern, sizeof(pattern), "%s" PREFIX "*", parent);
	if (glob(pattern, GLOB_NOSORT, NULL, &found) != 0)
		return;
	for (char **path = found.gl_pathv; *path; path++)
		if (!process_read((pid_t)strtol(strrchr(*path, '-') + 1, NULL, 10), &program))
			rmdir(*path);
	globfree(&found);
}

void cgroup_open(struct cgroup *cgroup, pid_t program)
{
	const char *wanted = getenv("OOZE_METER_CGROUP");
	struct buffer folder = {0};
	char name[32];

	snprintf(name, sizeof(name), PREFIX "%d", program);
	if (!(wanted && strcmp(wanted, "no") == 0) && find_folder(program, &folder)) {
		bool inherited = strcmp(strrchr(folder.data, '/'), name) == 0;

		remove_stale(folder.data);
		snprintf(cgroup->path, sizeof(cgroup->path), "%s%s", folder.data,
			 inherited ? "" : name);
		mkdir(cgroup->path, 0755);
		if (!inherited && !cgroup_freeze(cgroup, false))
			cgroup_close(cgroup);
	}
	buffer_finish(&folder);
}

void cgroup_close(struct cgroup *cgroup)
{
	/* Frozen, its processes cannot fork while they are moved out, which thaws them. */
	cgroup_freeze(cgroup, true);
	for (int i = 0; i < CLOSE_TRIES && cgroup->path[0] && rmdir(cgroup->path) < 0; i++) {
		struct buffer pids = {0};

		cgroup_list(cgroup, &pids);
		for (size_t n = 0; n < pids.length / sizeof(pid_t); n++)
			cgroup_remove(cgroup, ((pid_t *)(void *)pids.data)[n]);
		buffer_finish(&pids);
	}
	cgroup_freeze(cgroup, false);
	cgroup->path[0] = '\0';
}

void cgroup_list(const struct cgroup *cgroup, struct buffer *pids)
{
	char path[PATH_MAX + 32];
	struct buffer lines = {0};

	snprintf(path, sizeof(path), "%s/cgroup.procs", cgroup->path);
	if (cgroup->path[0] && io_read_file(path, SIZE_MAX, &lines) == 0)
		for (char *line = lines.data; *line; line += *line == '\n')
			buffer_append(pids, &(pid_t){(pid_t)strtol(line, &line, 10)},
				      sizeof(pid_t));
	buffer_finish(&lines);
}

bool cgroup_add(const struct cgroup *cgroup, pid_t pid)
{
	struct buffer folder = {0};
	bool moved = cgroup->path[0] && find_folder(pid, &folder) &&
		     strncmp(cgroup->path, folder.data, folder.length) == 0 &&
		     strrchr(cgroup->path, '/') == cgroup->path + folder.length &&
		     write_number(cgroup, "cgroup.procs", pid);

	buffer_finish(&folder);
	return moved;
}

void cgroup_remove(const struct cgroup *cgroup, pid_t pid)
{
	write_number(cgroup, "../cgroup.procs", pid);
}

bool cgroup_freeze(const struct cgroup *cgroup, bool frozen)
{
	return write_number(cgroup, "cgroup.freeze", frozen);
}

bool cgroup_kill(const struct cgroup *cgroup)
{
	return write_number(cgroup, "cgroup.kill", 1);
}

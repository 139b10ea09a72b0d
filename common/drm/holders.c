#include "common/drm/holders.h"

#include <dirent.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* The next entry that is a number, or -1. */
static int next_number(DIR *folder)
{
	for (const struct dirent *entry; (entry = readdir(folder));)
		if (*entry->d_name >= '0' && *entry->d_name <= '9')
			return (int)strtol(entry->d_name, NULL, 10);
	return -1;
}

static bool links_to(DIR *folder, int fd, const char *path)
{
	char name[16];
	char target[64];

	snprintf(name, sizeof name, "%d", fd);
	ssize_t length = readlinkat(dirfd(folder), name, target, sizeof target);
	return length == (ssize_t)strlen(path) && memcmp(target, path, (size_t)length) == 0;
}

void holders_visit(const char *path, bool (*visit)(pid_t pid, int fd, void *data), void *data)
{
	DIR *processes = opendir("/proc");
	bool done = false;

	if (!processes)
		return;
	for (pid_t pid; !done && (pid = next_number(processes)) >= 0;) {
		char name[32];

		snprintf(name, sizeof name, "/proc/%d/fd", pid);
		DIR *descriptors = opendir(name);
		if (!descriptors)
			continue;
		for (int fd; !done && (fd = next_number(descriptors)) >= 0;)
			done = links_to(descriptors, fd, path) && visit(pid, fd, data);
		closedir(descriptors);
	}
	closedir(processes);
}

/* Not every kernel has /proc/PID/task/TID/children, so children are found by their parents. */
#include "client/process/tree.h"

#include <dirent.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

#include "common/io.h"

#define PF_KTHREAD 0x00200000

/* The columns of /proc/PID/stat, numbered as in proc(5). */
enum column {
	COLUMN_PARENT = 4,
	COLUMN_FLAGS = 9,
	COLUMN_THREADS = 20,
	COLUMN_START = 22,
};

bool process_read(pid_t pid, struct process *process)
{
	char path[32];
	char line[512];
	uint64_t columns[COLUMN_START + 1];

	snprintf(path, sizeof(path), "/proc/%d/stat", pid);
	if (io_read_text(path, line, sizeof(line)) < 0)
		return false;

	/* The name may hold anything, brackets too. */
	char *name = strchr(line, '(');
	char *cursor = strrchr(line, ')');
	if (!name || !cursor || strlen(cursor) < strlen(") S "))
		return false;
	char state = cursor[2];
	*cursor = '\0';
	cursor += strlen(") S");
	for (int column = COLUMN_PARENT; column <= COLUMN_START; column++)
		columns[column] = strtoull(cursor, &cursor, 10);

	*process = (struct process){
		.pid = pid,
		.parent = (pid_t)columns[COLUMN_PARENT],
		.start = columns[COLUMN_START],
		.stopped = state == 'T' || state == 't',
		/* A program whose first thread has left reads as a zombie, and runs on. */
		.ended = (state == 'Z' || state == 'X') && columns[COLUMN_THREADS] <= 1,
		.kernel_thread = columns[COLUMN_FLAGS] & PF_KTHREAD,
	};
	snprintf(process->name, sizeof(process->name), "%.15s", name + 1);
	return true;
}

int process_list(struct buffer *processes)
{
	DIR *folder = opendir("/proc");
	if (!folder)
		return -errno;

	for (const struct dirent *entry; (entry = readdir(folder));) {
		pid_t pid = (pid_t)strtol(entry->d_name, NULL, 10);
		struct process process;

		if (pid > 0 && process_read(pid, &process) && !process.ended)
			buffer_append(processes, &process, sizeof(process));
	}
	closedir(folder);
	return processes->failed ? -ENOMEM : 0;
}

int process_descendants(pid_t root, struct buffer *pids)
{
	struct buffer list = {0};
	int error = process_list(&list);
	struct process *processes = (void *)list.data;
	size_t next = pids->length;

	for (pid_t parent = root; !error; next += sizeof(parent)) {
		for (size_t i = 0; i < list.length / sizeof(*processes); i++) {
			if (processes[i].parent != parent)
				continue;
			buffer_append(pids, &processes[i].pid, sizeof(pid_t));
			processes[i].parent = -1; /* a number may have been reused meanwhile */
		}
		if (next == pids->length)
			break;
		memcpy(&parent, pids->data + next, sizeof(parent));
	}
	buffer_finish(&list);
	return pids->failed ? -ENOMEM : error;
}

pid_t process_newest(void)
{
	char line[128];
	const char *last =
		io_read_text("/proc/loadavg", line, sizeof(line)) > 0 ? strrchr(line, ' ') : NULL;

	return last ? (pid_t)strtol(last, NULL, 10) : 0;
}

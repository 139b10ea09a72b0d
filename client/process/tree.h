/* The machine's processes, as /proc shows them. */
#pragma once

#include <stdint.h>
#include <sys/types.h>

#include "common/buffer.h"

struct process {
	pid_t pid;
	pid_t parent;
	uint64_t start; /* ticks since the boot; tells apart processes that had one number */
	bool stopped;
	bool ended; /* it only waits to be reaped */
	bool kernel_thread;
	char name[16];
};

static inline bool process_is_same(const struct process *a, const struct process *b)
{
	return a->pid == b->pid && a->start == b->start;
}

static inline bool process_is_younger(const struct process *a, const struct process *b)
{
	return a->start > b->start || (a->start == b->start && a->pid > b->pid);
}

/* Returns false if there is no such process. */
bool process_read(pid_t pid, struct process *process);

/* Appends a `struct process` for each one that has not ended. Returns 0 or a negative errno. */
int process_list(struct buffer *processes);

/* Appends a pid_t for each descendant, parents first. Returns 0 or a negative errno. */
int process_descendants(pid_t root, struct buffer *pids);

/* The number that the kernel gave out last, or 0. While it stays, no process has been made. */
pid_t process_newest(void);

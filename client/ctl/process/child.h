/*
 * Running the user's program so that it seems to have been run directly. It stays in oozectl's
 * process group, so the terminal and its job control reach it by themselves.
 */
#pragma once

#include <sys/types.h>

struct child {
	pid_t pid;
	int signal_fd; /* readable when a signal has come, SIGCHLD included; the caller closes it */
};

/* Returns 0, or a negative errno if no process could be made. */
int child_start(struct child *child, char **command);

/* Becomes the command, or exits as a shell does if that cannot be done. */
_Noreturn void child_exec(char **command);

/* Takes one signal and returns its number, or 0. Passes it on if the child would miss it. */
int child_pass_signal(const struct child *child);

/* What a shell makes of a status from waitpid(). */
int child_exit_status(int wait_status);

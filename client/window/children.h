/*
 * The processes that a preview starts: a private daemon, and a command. Each is sent SIGTERM when
 * the preview ends, also if that is killed.
 */
#pragma once

#include <limits.h>
#include <stdbool.h>
#include <sys/types.h>

#include "common/problem.h"

struct children {
	pid_t daemon; /* 0 for none */
	pid_t command;
	int command_status;    /* as a shell gives it, once the command has ended */
	char folder[PATH_MAX]; /* the daemon's socket and state; empty for none */
	char socket[PATH_MAX];
};

/*
 * Returns once the daemon listens, at `children->socket`. It shares nothing with an installed one.
 * `config` may be NULL.
 */
int children_start_daemon(struct children *children, const char *config, struct problem *problem);

/* `socket` may be NULL for the default. */
int children_start_command(struct children *children, char **command, const char *socket,
			   struct problem *problem);

/* Returns 1 if the command has ended, and an error if the daemon has. */
int children_reap(struct children *children, struct problem *problem);

void children_finish(struct children *children);

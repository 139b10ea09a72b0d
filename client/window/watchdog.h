/*
 * A second small process, which gives the program its input back if this one stops or hangs. It
 * shuts the connection to the session down, and the session then removes all of our windows.
 */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

#include "common/problem.h"

struct watchdog {
	pid_t pid;  /* 0 for none */
	bool armed; /* it fires unless watchdog_set() is called again in time */
	bool fired; /* or has died. Either way, the session must be opened anew */
	int timer;
};

int watchdog_start(struct watchdog *watchdog, int connection, struct problem *problem);

/* Takes a zeroed one, and leaves it so. */
void watchdog_finish(struct watchdog *watchdog);

/* Arms it afresh, and lowers `wake_ns` to when that is next due; or disarms it. */
void watchdog_set(struct watchdog *watchdog, bool armed, int64_t *wake_ns);

/* Call it after SIGCHLD. */
void watchdog_check(struct watchdog *watchdog);

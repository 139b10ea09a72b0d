/*
 * The meter's second process. It sleeps until the first has died, and then takes its place. It has
 * a session and a name of its own, so that a signal to a job, or to every oozectl, leaves it.
 */
#pragma once

#include <sys/types.h>

#define STANDBY_NAME "ooze-meter"

struct standby {
	pid_t pid;    /* 0 while there is none */
	pid_t leader; /* the process that it stands by for */
	int pipe_fd;  /* the leader's end closes when the leader dies */
};

/* Forks. Returns 0 in the standby, which must then call standby_wait(); 1; or a negative errno. */
int standby_start(struct standby *standby);

/* Returns when the leader has died. Until then, it passes on the signals of `signal_fd`. */
void standby_wait(struct standby *standby, int signal_fd);

/* For the leader, when it has reaped the standby. */
void standby_forget(struct standby *standby);

/* Ends the standby, if there is one. */
void standby_stop(struct standby *standby);

/* A dead man's switch: the kernel signals the process in each slot when both of ours have died. */
#define DEAD_MAN_SLOTS 32

struct dead_man {
	int pipes[DEAD_MAN_SLOTS][2];
};

/* Call it before standby_start(). The pipes are never closed. Returns 0 or a negative errno. */
int dead_man_open(struct dead_man *dead_man, int signal);

/* A `pid` of 0 empties the slot. */
void dead_man_set(const struct dead_man *dead_man, size_t slot, pid_t pid);

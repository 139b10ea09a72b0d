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

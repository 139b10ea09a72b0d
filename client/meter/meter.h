/*
 * The meter: a program plays while a timer counts down, and is frozen while it does not.
 *
 * One process leads. It reads the timer four times a second and at each of its events, and brings
 * the game into line. A standby shares all that must outlive the leader, and carries on from the
 * same loop. The daemon keeps the time, and the meter tells it when the game was not running.
 */
#pragma once

#include "client/meter/game.h"

struct meter_options {
	const char *socket_path;
	const char *timer;
	enum game_kind kind;
	char **command;               /* for GAME_CHILD */
	void (*exec)(char **command); /* does not return */
	pid_t pid;                    /* for the other kinds */
	const char *while_path;       /* or NULL */
	const char *quit;             /* or NULL */
	const char *tag;              /* or NULL */
	int64_t continue_ns;
	int64_t grace_ns;
	int64_t kill_after_ns;
};

/*
 * Returns a status as waitpid() gives them, or a negative errno with a `problem` that has been
 * logged. It may return in a child of the caller. It leaves signals blocked, so exit afterwards.
 */
int meter_run(const struct meter_options *options, struct problem *problem);

/*
 * A program and everything that it starts: finding, freezing, thawing and ending them.
 *
 * A process that has once been seen in the game stays in it, wherever it is reparented. The state
 * is plain data, for the meter's two processes to share, and either may be killed at any
 * instruction: so the list is replaced whole, and a member is marked as stopped before it is.
 */
#pragma once

#include "client/ctl/process/tree.h"

#define GAME_PROCESSES_MAX 32768

enum game_kind {
	GAME_CHILD,    /* the meter started it */
	GAME_PROCESS,  /* it was running already */
	GAME_LAUNCHER, /* the same, but the program only starts the game, and tidies up after it */
};

struct game_member {
	struct process process;
	bool stopped;   /* by the meter */
	bool refused;   /* it may not be signalled, and the log has said so */
	bool asked;     /* to quit; or it was started by one that had been */
	int64_t ask_ns; /* when it was or will be; NEVER until the game is being ended */
};

struct game_list {
	size_t count;
	struct game_member members[GAME_PROCESSES_MAX]; /* parents before children */
};

/* All zeroes is a game that has not begun. */
struct game {
	enum game_kind kind;
	struct process program; /* `pid` is 0 until there is one */
	pid_t adopter;          /* the subreaper whose orphans are the game's, or 0 */
	pid_t newest;           /* process_newest(), before the last search */
	bool frozen;
	bool released;
	int quit_signal; /* 0 until it is being ended */
	int64_t ending_ns;
	_Atomic int current;
	struct game_list lists[2];
};

/* Takes a running process as the program. Returns an exit status, having said why not. */
int game_attach(struct game *game, enum game_kind kind, pid_t pid);

/* Takes a child of the meter as the program. */
void game_set_program(struct game *game, pid_t pid);

bool game_program_runs(const struct game *game);

/* Call one of these three again and again: each also takes in the processes that are new. */
void game_thaw(struct game *game);
void game_freeze(struct game *game);

/* After game_end() or game_release(). Returns whether nothing is left to wait for. */
bool game_wind_down(struct game *game);

/* Asks the game to quit with this signal. What is left after five seconds will be killed. */
void game_end(struct game *game, int signal);

/* Lets go of every process that has not been asked to quit. */
void game_release(struct game *game);

/* The name of any one of its processes, or NULL if it has none. */
const char *game_survivor(struct game *game);

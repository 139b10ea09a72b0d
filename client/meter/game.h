/*
 * A program and everything that it starts: finding, freezing, thawing and ending them.
 *
 * A process that has once been seen in the game stays in it, wherever it is reparented. Members are
 * frozen by the game's cgroup if they are in it, and otherwise by SIGSTOP.
 *
 * The meter's two processes share this state, and either may be killed at any instruction: so the
 * list is replaced whole, and a member is marked as stopped before it is.
 */
#pragma once

#include "client/meter/cgroup.h"
#include "client/meter/orphan.h"
#include "client/meter/standby.h"
#include "common/problem.h"

#define GAME_PROCESSES_MAX 32768

enum game_kind {
	GAME_CHILD,    /* the meter started it */
	GAME_PROCESS,  /* it was running already */
	GAME_LAUNCHER, /* the same, but the program only starts the game, and tidies up after it */
};

struct game_member {
	struct process process;
	bool in_cgroup;
	bool stopped;   /* by the meter's SIGSTOP */
	bool refused;   /* it may not be signalled, and the log has said so */
	bool asked;     /* to quit; or it was started by one that had been */
	int64_t ask_ns; /* when it was or will be; NEVER until the game is being ended */

	/* For activity.c: */
	int64_t processor_ns;
	int busy_samples;
};

struct game_list {
	size_t count;
	struct game_member members[GAME_PROCESSES_MAX]; /* parents before children */
};

#define FOR_EACH_MEMBER(member, list)                                                              \
	for (struct game_member *member = (list)->members;                                         \
	     member < (list)->members + (list)->count; member++)

struct game {
	/* Constant once there is a standby, which has its own copy of what they refer to: */
	enum game_kind kind;
	int64_t kill_after_ns;
	struct orphan_test orphan_test;
	struct dead_man dead_man;
	int lock_fd; /* keeps a second meter off the program */

	struct process program; /* `pid` is 0 until there is one */
	struct cgroup cgroup;
	bool contained; /* the last search found every member in the cgroup */
	pid_t adopter;  /* the subreaper whose orphans are the game's, or 0 */
	pid_t newest;   /* process_newest(), before the last search */
	bool frozen;
	bool released;
	int quit_signal; /* 0 until it is being ended */
	int64_t quit_ns; /* when that signal is sent */
	_Atomic int current;
	struct game_list lists[2];
};

static inline struct game_list *game_members(struct game *game)
{
	return &game->lists[game->current];
}

static inline bool game_is_launcher(const struct game *game, const struct game_member *member)
{
	return game->kind == GAME_LAUNCHER && process_is_same(&member->process, &game->program);
}

/* It must lend the display again if the daemon restarts, and it ends when its program does. */
static inline bool game_is_lender(const struct game_member *member)
{
	return strcmp(member->process.name, "oozectl-run") == 0;
}

/*
 * Takes a game of all zeroes. Unless the meter is to start the program, that is `pid`, and
 * `launch_path` may name a file that is as old as the game.
 */
int game_open(struct game *game, enum game_kind kind, pid_t pid, const char *launch_path,
	      struct problem *problem);

/* Lets go of the processes, thawed or else stopped by SIGSTOP. */
void game_close(struct game *game, bool leave_stopped);

/* Takes a child of the meter as the program. */
void game_set_program(struct game *game, pid_t pid);

bool game_program_runs(const struct game *game);

/* Call one of these three again and again: each also takes in the processes that are new. */
void game_thaw(struct game *game);
void game_freeze(struct game *game);

/* After game_end() or game_release(). Returns whether nothing is left to wait for. */
bool game_wind_down(struct game *game);

/* Sends this signal at `when_ns`, and SIGKILL after `kill_after_ns`. A second call may hasten it.
 */
void game_end(struct game *game, int signal, int64_t when_ns);

/* Lets go of all but those that are being ended, and the orphans of a launcher, which now are. */
void game_release(struct game *game);

/* The name of any one of its processes, or NULL if it has none. */
const char *game_survivor(struct game *game);

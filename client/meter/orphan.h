/*
 * Recognising a process of the game whose parent exited before the meter saw it, as Wine's do,
 * where no cgroup has kept track. What is left to go by is the environment that it inherited.
 */
#pragma once

#include "client/process/tree.h"

struct orphan_test {
	pid_t reaper; /* the nearest subreaper above the meter, or init */
	uid_t user;
	uint64_t launch;           /* as `start` of a process: none that is older passes */
	struct buffer environment; /* what an orphan must have; if that is empty, none passes */
};

/* For a game that the meter will start: gives this process a variable for it to inherit. */
void orphan_test_mark(struct orphan_test *test);

/* For a program that is running. `launch_path` is a file that was made at the launch, or NULL. */
void orphan_test_copy(struct orphan_test *test, pid_t program, const char *launch_path);

bool orphan_test_passes(const struct orphan_test *test, const struct process *process);

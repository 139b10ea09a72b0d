/*
 * A cgroup (version 2) for the game, beneath the one that the game was in. No fork leaves it, and
 * its freezer stops any user's process without a parent noticing. Where the user may not make one,
 * `path` is empty, it has no processes, and every call does nothing.
 */
#pragma once

#include <limits.h>

#include "client/process/tree.h"

struct cgroup {
	char path[PATH_MAX];
};

/* Makes one for this program, or takes over the one in which a killed meter left it. */
void cgroup_open(struct cgroup *cgroup, pid_t program);

/* Thaws it, puts its processes back where they came from, and removes it. */
void cgroup_close(struct cgroup *cgroup);

/* Appends a pid_t for each of its processes. */
void cgroup_list(const struct cgroup *cgroup, struct buffer *pids);

/* Returns whether the process was moved. One that belongs to another service is not. */
bool cgroup_add(const struct cgroup *cgroup, pid_t pid);
void cgroup_remove(const struct cgroup *cgroup, pid_t pid);

/* Each returns whether it could be done. */
bool cgroup_freeze(const struct cgroup *cgroup, bool frozen);
bool cgroup_kill(const struct cgroup *cgroup);

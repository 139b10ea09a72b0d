/* The limit that control groups put on the process's memory, such as systemd's MemoryMax=. */
#pragma once

#include <stdint.h>

/*
 * The lowest limit of its group and those above, or UINT64_MAX. `membership` is the file that
 * names its groups, /proc/self/cgroup, and `mount` is where they are, /sys/fs/cgroup.
 */
uint64_t cgroup_memory_limit(const char *membership, const char *mount);

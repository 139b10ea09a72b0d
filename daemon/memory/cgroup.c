#include "daemon/memory/cgroup.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "common/io.h"

/* A group with no limit has no such file, or the word `max` in it. */
static uint64_t read_limit(const char *mount, const char *hierarchy, const char *group,
			   const char *name)
{
	char path[PATH_MAX];
	char text[32];
	int length = snprintf(path, sizeof(path), "%s%s%s/%s", mount, hierarchy, group, name);

	if (length >= PATH_MAX || io_read_text(path, text, sizeof(text)) < 0)
		return UINT64_MAX;

	char *end = text;
	uint64_t limit = strtoull(text, &end, 10);
	return end == text ? UINT64_MAX : limit;
}

/* Cuts `group` short as it goes up. */
static uint64_t lowest_limit(const char *mount, const char *hierarchy, char *group,
			     const char *name)
{
	uint64_t lowest = UINT64_MAX;

	for (char *end = group + strcspn(group, "\n"); end; end = strrchr(group, '/')) {
		*end = '\0';

		uint64_t limit = read_limit(mount, hierarchy, group, name);
		lowest = MIN(lowest, limit);
	}
	return lowest;
}

uint64_t cgroup_memory_limit(const char *membership, const char *mount)
{
	FILE *file = fopen(membership, "re");
	uint64_t lowest = UINT64_MAX;
	char line[PATH_MAX];

	if (!file)
		return lowest;

	/* A line is `0::GROUP` in version 2 of control groups, and `N:memory:GROUP` in version 1.
	 */
	while (fgets(line, sizeof(line), file)) {
		char *rest = line + strcspn(line, ":");
		uint64_t limit = UINT64_MAX;

		if (strncmp(rest, "::", strlen("::")) == 0)
			limit = lowest_limit(mount, "", rest + strlen("::"), "memory.max");
		else if (strncmp(rest, ":memory:", strlen(":memory:")) == 0)
			limit = lowest_limit(mount, "/memory", rest + strlen(":memory:"),
					     "memory.limit_in_bytes");
		lowest = MIN(lowest, limit);
	}
	fclose(file);
	return lowest;
}

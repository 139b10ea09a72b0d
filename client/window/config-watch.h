/* Notices when a preview's configuration, or anything in its folder of drop-ins, is saved. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

struct config_watch {
	int fd; /* to sleep on; -1 for none */

	/* The rest is private. */
	const char *path;
	int parent; /* the watch on the folder that holds the file */
	int64_t due_ns;
};

/* `path` may be NULL. */
void config_watch_init(struct config_watch *watch, const char *path);
void config_watch_finish(struct config_watch *watch);

/* Call it when `fd` is readable. */
void config_watch_take(struct config_watch *watch);

/* True once for each save, when that seems complete. Until then it lowers `wake_ns`. */
bool config_watch_is_due(struct config_watch *watch, int64_t *wake_ns);

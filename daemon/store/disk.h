/* Files in the state directory. These calls block, and return negative errno. */
#pragma once

#include "common/buffer.h"

/* Opens the directory and locks it against other daemons, which fail with -EWOULDBLOCK. */
int disk_open(const char *path, bool create);

int disk_read(int directory, const char *name, struct buffer *content);

/*
 * After success the content is on the medium under `name`. A power cut at any instant leaves the
 * old content or the new. After a failure it is the old, unless `*replaced` was set.
 */
int disk_replace(int directory, const char *name, const void *content, size_t size, bool *replaced);

/* Renames a file to NAME.damaged-N, with the first N that is free, and gives the new name. */
int disk_set_aside(int directory, const char *name, char *new_name, size_t size);

/* Removes the files whose names begin with `prefix`, but for those that are `wanted`. */
void disk_sweep(int directory, const char *prefix, bool (*wanted)(const char *name, void *data),
		void *data);

/* Files in the state directory. These calls block, and return negative errno. */
#pragma once

#include "common/buffer.h"

/* Opens the directory and locks it against other daemons, which fail with -EWOULDBLOCK. */
int disk_open(const char *path, bool create);

/* A new directory is lost in a power cut unless its parent is synced too. */
int disk_sync_parent(int directory);

int disk_read(int directory, const char *name, struct buffer *content);

/* After success the content is on the medium. A power cut leaves the old content or the new. */
int disk_replace(int directory, const char *name, const void *content, size_t size);

/* The same in two steps, for a file that is written by its name, DISK_INCOMING, in between. */
#define DISK_INCOMING "incoming"
int disk_begin(int directory);
int disk_install(int directory, const char *name);

/* Renames a file to NAME.damaged-N, with the first N that is free. SQLite's log goes with it. */
int disk_set_aside(int directory, const char *name, char *new_name, size_t size);

/* Opens a folder in the directory, and makes it first if need be. */
int disk_open_folder(int directory, const char *name);

/* Moves the files whose names begin with `prefix` into such a folder. */
void disk_move_all(int directory, const char *prefix, const char *folder);

/* Whether files could be written at `path`, which need not exist yet: -EROFS, -ENOSPC or such. */
int disk_check_room(const char *path);

/* Whether files at `path`, which need not exist yet, would be gone after a boot. */
bool disk_is_volatile(const char *path);

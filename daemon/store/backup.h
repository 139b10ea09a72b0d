/*
 * Backups, which are plain SQLite files. A client passes the descriptor, so the daemon needs no
 * right to the file's folder. These calls block.
 */
#pragma once

#include <time.h>

#include "daemon/store/schema.h"

/*
 * Copies the database into an empty file that is open to read and write, and checks the copy. If
 * that file takes no more, it fails with -ECANCELED, which casts no doubt on the database.
 */
int backup_make(sqlite3 *db, int fd, struct problem *problem);

struct restore {
	int fd;
	const char *source; /* of the rows that record it */
	time_t time;
	struct buffer *rows; /* gets the backup's timers with what they name, and all periods */
};

/* Fails with -EINVAL unless the file is a whole backup, of format 2 or 3. */
int backup_check(int fd, struct problem *problem);

/* Merges a file that has been checked, as the `more` of a transaction. `data` is the restore. */
int backup_merge(sqlite3 *db, struct head *head, void *data, struct problem *problem);

/*
 * The one connection that writes: to the database, and to its mirror, which follows it. All of
 * these calls block, and fail as schema.h says.
 *
 * Both files are in WAL mode with every commit synced, so that readers never hold up a coin. Each
 * transaction ends by writing the head, so a file is always whole by schema_check().
 */
#pragma once

#include "daemon/store/schema.h"

enum copy {
	COPY_MAIN,
	COPY_MIRROR,
	COPY_COUNT
};

struct database;

/* Both files must have been checked. What they hold is on the medium when this returns. */
int database_open(const char *path, const char *mirror_path, struct database **database,
		  struct problem *problem);

/* With `tidy`, each log is folded into its file and removed. Otherwise no file is touched. */
void database_close(struct database *database, bool tidy);

const struct head *database_head(const struct database *database, enum copy copy);

/* Makes the next change follow a later one, which was lost: its numbers are not used again. */
void database_skip_to(struct database *database, const struct head *lost);

struct transaction {
	const struct buffer *rows; /* or NULL. A row of the books that has no id gets the next. */
	bool always; /* the head is written even if the rows change nothing, which tries the disk */

	bool closes_usage; /* it begins by making rows of the open usage, which is an earlier run's
			    */

	/* Runs after the rows, and may change more, and the head. It may attach `backup`. */
	int (*more)(sqlite3 *db, struct head *head, void *data, struct problem *problem);
	void *data;
};

/* If it fails, it will not turn up after a crash either. */
int database_write(struct database *database, struct transaction transaction,
		   struct problem *problem);

/* Appends the stored rows of TABLE_ONCE that have these keys. */
int database_find_once(struct database *database, const struct buffer *keys, struct buffer *found,
		       struct problem *problem);

/* Brings the mirror up to date. Damage is not passed on: that fails, and leaves the mirror. */
int database_mirror(struct database *database, struct problem *problem);

/* Whether a log has grown long, and database_checkpoint() should fold it into its file. */
bool database_needs_checkpoint(const struct database *database);
void database_checkpoint(struct database *database);

/* The following make a new file at `path`, where an empty one must be. The caller syncs it. */
int database_make(const char *path, const struct buffer *rows, struct problem *problem);
int database_copy(const char *path, sqlite3 *source, struct problem *problem);

/* Appends the rows that a start loads, from a file that has been checked. */
int database_read(sqlite3 *db, struct buffer *rows, struct problem *problem);

/* The same from the views that schema_make_views() has made, which may be of another file. */
int database_read_views(sqlite3 *db, struct buffer *rows, struct problem *problem);

/* Appends every row that can be reached in a damaged file, and whose checksum is right. */
void database_salvage(sqlite3 *db, struct buffer *rows);

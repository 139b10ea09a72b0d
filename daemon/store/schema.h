/*
 * Format 2: the tables of one SQLite file, and the checksums that SQLite itself lacks.
 *
 * Every row has a checksum of its cells, which finds a changed byte. The one row of `head` has the
 * XOR of all those, which finds a row that is missing, stale or there twice.
 *
 * What users have stored is compared with the text of these definitions: to change one is to make
 * a new format.
 */
#pragma once

#include <sqlite3.h>

#include "common/problem.h"
#include "daemon/store/rows.h"

struct table_schema {
	const char *name;
	int column_count;    /* like `columns`, without the checksum */
	const char *columns; /* the key is the first of them, or the first two */
	int key_count;
	const char *definition;
};

extern const struct table_schema schema_tables[TABLE_COUNT];

struct head {
	int64_t change;      /* how many transactions have been made */
	int64_t last_taking; /* the highest id that was ever given */
	int64_t total;       /* of the other tables' checksums */
};

#define HEAD_COLUMNS "change, last_taking, total"

/*
 * These return -EBADMSG if the file is damaged, and -EIO if it cannot be used just now.
 * `schema_fail` makes that of what SQLite returned.
 */
int schema_fail(sqlite3 *db, int result, struct problem *problem);

/* Runs statements, formatted as by sqlite3_mprintf(). */
int schema_run(sqlite3 *db, struct problem *problem, const char *format, ...);
int schema_prepare(sqlite3 *db, sqlite3_stmt **statement, struct problem *problem,
		   const char *format, ...);

/* Opens a connection that knows the SQL function checksum(CELL, ...). It is NULL on failure. */
int schema_open(const char *path, int flags, sqlite3 **db, struct problem *problem);

/* The same for a file that nobody writes: it takes no lock, and works on a full or read-only disk.
 */
int schema_open_at_rest(const char *path, sqlite3 **db, struct problem *problem);

int schema_create(sqlite3 *db, struct problem *problem);

/* `copy` is "main", or the name that a file was attached by. */
int schema_read_head(sqlite3 *db, const char *copy, struct head *head, struct problem *problem);

/* Reads every byte that matters. */
int schema_check(sqlite3 *db, struct head *head, struct problem *problem);

/* Unpacks a result of `SELECT columns, checksum`, and says whether the checksum is right. */
bool schema_read_row(sqlite3_stmt *statement, enum table table, struct row *row);

/*
 * Format 3: the tables of one SQLite file, and the checksums that SQLite itself lacks.
 *
 * Every row has a checksum of its cells, which finds a changed byte. The one row of `head` has the
 * XOR of all those, which finds a row that is missing, stale or there twice.
 *
 * What users have stored is compared with the text of these definitions: to change one is to make
 * a new format. A file of format 2 can be checked and read as it is, and is migrated in place.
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

enum {
	SCHEMA_FORMAT = 3
};

struct head {
	int64_t change;      /* how many transactions have been made */
	int64_t last_taking; /* the highest ids that were ever given */
	int64_t last_usage;
	int64_t restored; /* 1 from a restore until that is acknowledged */
	int64_t total;    /* of the other tables' checksums */
};

#define HEAD_COLUMNS "change, last_taking, last_usage, restored, total"

/* Makes a repeat of each ID that is known only from the takings. */
#define SCHEMA_RECALL_ONCE_IDS                                                                     \
	"INSERT OR IGNORE INTO main.once SELECT timer, once, NULL, NULL, "                         \
	"checksum(timer, once, NULL, NULL) FROM main.takings WHERE once NOT NULL"

/*
 * These return -EBADMSG if the file is damaged, and -EIO if it cannot be used just now.
 * `schema_fail` makes that of what SQLite returned.
 */
int schema_fail(sqlite3 *db, int result, struct problem *problem);

/* Runs statements, formatted as by sqlite3_mprintf(). */
int schema_run(sqlite3 *db, struct problem *problem, const char *format, ...);
int schema_prepare(sqlite3 *db, sqlite3_stmt **statement, struct problem *problem,
		   const char *format, ...);

/* The first column of a query's first row, or 0. */
int64_t schema_integer(sqlite3 *db, const char *format, ...);

/* Opens a connection that knows the SQL function checksum(CELL, ...). It is NULL on failure. */
int schema_open(const char *path, int flags, sqlite3 **db, struct problem *problem);

/* The same with the parameters of a URI, such as "?immutable=1". */
int schema_open_uri(const char *path, const char *parameters, int flags, sqlite3 **db,
		    struct problem *problem);

/* For a file that nobody writes: it takes no lock, and works on a full or read-only disk. */
int schema_open_at_rest(const char *path, sqlite3 **db, struct problem *problem);

int schema_create(sqlite3 *db, struct problem *problem);

/* `copy` is "main", or the name that a file was attached by. */
int schema_format(sqlite3 *db, const char *copy);
int schema_read_head(sqlite3 *db, const char *copy, struct head *head, struct problem *problem);

/* Makes a temporary view `stored_TABLE` of each table, which is in format 3 whatever the file's. */
int schema_make_views(sqlite3 *db, const char *copy, struct problem *problem);

/* Takes a file that has been checked to format 3, if it is not there yet, in one transaction. */
int schema_migrate(const char *path, struct problem *problem);

/* Reads every byte that matters. */
int schema_check(sqlite3 *db, struct head *head, struct problem *problem);

/* Unpacks a result of `SELECT columns, checksum`, and says whether the checksum is right. */
bool schema_read_row(sqlite3_stmt *statement, enum table table, struct row *row);

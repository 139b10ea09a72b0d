#include "daemon/store/backup.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/param.h>
#include <sys/stat.h>
#include <unistd.h>

#include "daemon/store/database.h"
#include "daemon/store/date.h"

#define URI_TO_READ "?vfs=descriptor&immutable=1"

/* Past the ids that a lost store may have given since its backup, which a copier remembers. */
#define ID_GAP 1000000

/*
 * SQLite opens files only by name. In this VFS a name is the number of an open descriptor. Nobody
 * else uses the file, and an unfinished one is thrown away, so there are no locks and no journal.
 */
struct descriptor {
	sqlite3_file base;
	int fd; /* -1 for the journal */
};

static int fd_of(sqlite3_file *file)
{
	return ((struct descriptor *)file)->fd;
}

static int read_at(sqlite3_file *file, void *bytes, int size, sqlite3_int64 offset)
{
	memset(bytes, 0, (size_t)size);

	ssize_t got = fd_of(file) < 0 ? 0 : pread(fd_of(file), bytes, (size_t)size, offset);
	return got == size ? SQLITE_OK : got < 0 ? SQLITE_IOERR_READ : SQLITE_IOERR_SHORT_READ;
}

static int write_at(sqlite3_file *file, const void *bytes, int size, sqlite3_int64 offset)
{
	ssize_t written = fd_of(file) < 0 ? size : pwrite(fd_of(file), bytes, (size_t)size, offset);

	return written == size                   ? SQLITE_OK
	       : written >= 0 || errno == ENOSPC ? SQLITE_FULL
						 : SQLITE_IOERR_WRITE;
}

static int truncate_to(sqlite3_file *file, sqlite3_int64 size)
{
	return fd_of(file) < 0 || ftruncate(fd_of(file), size) == 0 ? SQLITE_OK
								    : SQLITE_IOERR_TRUNCATE;
}

static int get_size(sqlite3_file *file, sqlite3_int64 *size)
{
	struct stat status;

	*size = fstat(fd_of(file), &status) == 0 ? status.st_size : 0;
	return SQLITE_OK;
}

static int do_nothing(sqlite3_file *file)
{
	return SQLITE_OK;
}

static int ignore_level(sqlite3_file *file, int level)
{
	return SQLITE_OK;
}

static int know_no_control(sqlite3_file *file, int control, void *argument)
{
	return SQLITE_NOTFOUND;
}

static int open_number(sqlite3_vfs *vfs, const char *name, sqlite3_file *file, int flags, int *out)
{
	static const sqlite3_io_methods methods = {
		.iVersion = 1,
		.xClose = do_nothing,
		.xRead = read_at,
		.xWrite = write_at,
		.xTruncate = truncate_to,
		.xSync = ignore_level,
		.xFileSize = get_size,
		.xLock = ignore_level,
		.xUnlock = ignore_level,
		.xFileControl = know_no_control,
		.xDeviceCharacteristics = do_nothing,
	};

	*(struct descriptor *)file = (struct descriptor){
		{&methods}, flags & SQLITE_OPEN_MAIN_DB ? (int)strtol(name, NULL, 10) : -1};
	return SQLITE_OK;
}

static int keep_name(sqlite3_vfs *vfs, const char *name, int size, char *whole)
{
	sqlite3_snprintf(size, whole, "%s", name);
	return SQLITE_OK;
}

static int find_no_file(sqlite3_vfs *vfs, const char *name, int flags, int *found)
{
	return *found = 0;
}

static int delete_no_file(sqlite3_vfs *vfs, const char *name, int sync)
{
	return SQLITE_OK;
}

static void register_vfs(void)
{
	static sqlite3_vfs vfs;

	vfs = *sqlite3_vfs_find(NULL);
	vfs.zName = "descriptor";
	vfs.szOsFile = sizeof(struct descriptor);
	vfs.xOpen = open_number;
	vfs.xFullPathname = keep_name;
	vfs.xAccess = find_no_file;
	vfs.xDelete = delete_no_file;
	sqlite3_vfs_register(&vfs, false);
}

static int take_descriptor(int fd, struct problem *problem)
{
	static pthread_once_t once = PTHREAD_ONCE_INIT;
	struct stat status;

	pthread_once(&once, register_vfs);
	if (fstat(fd, &status) < 0 || !S_ISREG(status.st_mode))
		return problem_set(problem, -EINVAL, "a backup must be an ordinary file");
	return 0;
}

int backup_check(int fd, struct problem *problem)
{
	struct head head;
	sqlite3 *db = NULL;
	char name[16];

	if (take_descriptor(fd, problem))
		return -EINVAL;
	snprintf(name, sizeof(name), "%d", fd);

	int error = schema_open_uri(name, URI_TO_READ, SQLITE_OPEN_READONLY, &db, problem);
	long long format = error ? 0 : schema_integer(db, "PRAGMA user_version");
	if (format > SCHEMA_FORMAT)
		error = problem_set(problem, -EINVAL,
				    "a later release made this backup, in format %lld", format);
	else if (error || schema_check(db, &head, problem))
		error = problem_set(problem, -EINVAL, "the file is damaged, or is not a backup: %s",
				    problem->message);
	sqlite3_close(db);
	return error;
}

int backup_make(sqlite3 *db, int fd, struct problem *problem)
{
	if (take_descriptor(fd, problem))
		return -EINVAL;
	if (!db)
		return problem_set(problem, -ENOENT,
				   "nothing is stored yet, so there is nothing to back up");
	if (lseek(fd, 0, SEEK_END) != 0)
		return problem_set(problem, -EINVAL, "a backup must go into an empty file");
	if (schema_run(db, problem, "VACUUM INTO 'file:%d?vfs=descriptor'", fd))
		return problem_set(problem, -ECANCELED, "cannot write the backup: %s",
				   problem->message);
	return backup_check(fd, problem) ? problem_set(problem, -EBADMSG, "%s", problem->message)
					 : 0;
}

/*
 * Adds the backup's rows that the live table lacks, under their own ids. A live row that has one of
 * those ids moves `gap` up, where a copier will find it. So a row may be known under another id,
 * and rows are matched by content: of N equal rows there and M here, N - M are missing.
 */
static int merge_book(sqlite3 *db, enum table which, int64_t *last, int64_t last_there,
		      struct problem *problem)
{
	const char *table = schema_tables[which].name;
	const char *columns = schema_tables[which].columns;
	const char *content = columns + strlen("id, ");
	long long gap = MAX(*last, last_there) + ID_GAP;

	int error = schema_run(
		db, problem,
		"CREATE TEMP TABLE missing AS WITH "
		"there AS (SELECT id, checksum(%s) AS content FROM stored_%s AS t WHERE NOT EXISTS "
		"(SELECT 1 FROM main.%s WHERE id = t.id AND checksum = t.checksum)), "
		"here AS (SELECT checksum(%s) AS content, count(*) AS copies FROM main.%s AS h "
		"WHERE NOT EXISTS "
		"(SELECT 1 FROM stored_%s WHERE id = h.id AND checksum = h.checksum) GROUP BY 1) "
		"SELECT id FROM (SELECT *, row_number() OVER (PARTITION BY content ORDER BY id) AS "
		"copy FROM there) "
		"LEFT JOIN here USING (content) WHERE copy > coalesce(copies, 0)",
		content, table, table, content, table, table);
	if (!error)
		error = schema_run(db, problem,
				   "UPDATE main.%s SET id = id + %lld, checksum = checksum(id + "
				   "%lld, %s) WHERE id IN missing; "
				   "INSERT INTO main.%s (%s, checksum) SELECT * FROM stored_%s "
				   "WHERE id IN missing; "
				   "DROP TABLE missing",
				   table, gap, gap, content, table, columns, table);

	long long highest = schema_integer(db, "SELECT max(id) FROM main.%s", table);
	*last = MAX(gap, highest);
	return error;
}

static int record_timers(sqlite3 *db, const struct restore *restore, struct head *head,
			 struct problem *problem)
{
	const char *columns = schema_tables[TABLE_TAKINGS].columns;
	char when[DATE_TEXT_SIZE];

	date_format(restore->time, when);

	int error = schema_run(
		db, problem,
		"WITH rows (%s) AS (SELECT %lld + row_number() OVER (ORDER BY name), %Q, name, "
		"'restore', "
		"coalesce(there.remaining_ns, 0) - coalesce(here.remaining_ns, 0), NULL, %Q, NULL "
		"FROM stored_timers AS there LEFT JOIN main.timers AS here USING (name)) "
		"INSERT INTO main.takings SELECT *, checksum(%s) FROM rows",
		columns, (long long)head->last_taking, when, restore->source, columns);
	head->last_taking += sqlite3_changes(db);
	return error;
}

int backup_merge(sqlite3 *db, struct head *head, void *data, struct problem *problem)
{
	const struct restore *restore = data;
	struct head there = {0};

	int error =
		schema_run(db, problem, "ATTACH 'file:%d" URI_TO_READ "' AS backup", restore->fd);
	if (!error)
		error = schema_make_views(db, "backup", problem);
	if (!error)
		error = schema_read_head(db, "backup", &there, problem);
	if (!error)
		error = merge_book(db, TABLE_USAGE, &head->last_usage, there.last_usage, problem);
	if (!error)
		error = merge_book(db, TABLE_TAKINGS, &head->last_taking, there.last_taking,
				   problem);
	if (!error)
		error = record_timers(db, restore, head, problem);

	/* The backup's timers win, with what they name. Of IDs and periods, the live ones do. */
	for (enum table table = 0; !error && table <= TABLE_ONCE; table++)
		error = schema_run(
			db, problem,
			"INSERT OR %s INTO main.%s (%s, checksum) SELECT * FROM stored_%s",
			table <= TABLE_TIMERS ? "REPLACE" : "IGNORE", schema_tables[table].name,
			schema_tables[table].columns, schema_tables[table].name);
	if (!error)
		error = schema_run(db, problem,
				   SCHEMA_RECALL_ONCE_IDS
				   "; "
				   "DELETE FROM main.images WHERE name NOT IN (SELECT icon FROM "
				   "main.timers WHERE icon NOT NULL); "
				   "DELETE FROM main.spaces WHERE name NOT IN (SELECT space FROM "
				   "main.timers WHERE space NOT NULL)");
	head->restored = 1;

	/* The scene is given what has won. The timers that the backup lacks go on undisturbed. */
	if (!error)
		error = schema_run(db, problem,
				   "DROP VIEW stored_periods; "
				   "CREATE TEMP VIEW stored_periods AS SELECT * FROM main.periods");
	return error ? error : database_read_views(db, restore->rows, problem);
}

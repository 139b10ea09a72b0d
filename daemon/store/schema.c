#include "daemon/store/schema.h"

#include <stdarg.h>
#include <unistd.h>

#include "common/array.h"
#include "common/digest.h"
#include "daemon/memory.h"
#include "protocol/error-code.h"

enum {
	BUSY_MS = 2000 /* how long an operator's own connection may be in the way */
};

/* clang-format off */
const struct table_schema schema_tables[TABLE_COUNT] = {
	[TABLE_SPACES] = {"spaces", 4, "name, width, height, fit", 1,
		"CREATE TABLE spaces (name TEXT PRIMARY KEY, width INTEGER, height INTEGER, "
		"fit TEXT, checksum INTEGER)"},
	/* The pixels are last, so that the checksum can be read without them. */
	[TABLE_IMAGES] = {"images", 4, "name, width, height, rgba", 1,
		"CREATE TABLE images (name TEXT PRIMARY KEY, width INTEGER, height INTEGER, "
		"checksum INTEGER, rgba BLOB)"},
	[TABLE_TIMERS] = {"timers", 7,
		"name, remaining_ns, duration_ns, state, options, icon, space", 1,
		"CREATE TABLE timers (name TEXT PRIMARY KEY, remaining_ns INTEGER, "
		"duration_ns INTEGER, state TEXT, options TEXT, icon TEXT, space TEXT, "
		"checksum INTEGER)"},
	[TABLE_PERIODS] = {"periods", 3, "rule, period, state", 2,
		"CREATE TABLE periods (rule TEXT, period TEXT, state TEXT, checksum INTEGER, "
		"PRIMARY KEY (rule, period)) WITHOUT ROWID"},
	[TABLE_ONCE] = {"once", 4, "timer, id, nanoseconds, value", 2,
		"CREATE TABLE once (timer TEXT, id TEXT, nanoseconds INTEGER, value TEXT, "
		"checksum INTEGER, PRIMARY KEY (timer, id)) WITHOUT ROWID"},
	[TABLE_OPEN_USAGE] = {"open_usage", 5, "timer, time, kind, nanoseconds, tag", 1,
		"CREATE TABLE open_usage (timer TEXT PRIMARY KEY, time TEXT, kind TEXT, "
		"nanoseconds INTEGER, tag TEXT, checksum INTEGER) WITHOUT ROWID"},
	[TABLE_USAGE] = {"usage", 6, "id, time, timer, kind, nanoseconds, tag", 1,
		"CREATE TABLE usage (id INTEGER PRIMARY KEY, time TEXT, timer TEXT, kind TEXT, "
		"nanoseconds INTEGER, tag TEXT, checksum INTEGER)"},
	[TABLE_TAKINGS] = {"takings", 8,
		"id, time, timer, kind, nanoseconds, value, source, once", 1,
		"CREATE TABLE takings (id INTEGER PRIMARY KEY, time TEXT, timer TEXT, kind TEXT, "
		"nanoseconds INTEGER, value TEXT, source TEXT, once TEXT, checksum INTEGER)"},
};

static const char *const other_definitions[] = {
	"CREATE INDEX takings_by_time ON takings (time)",
	"CREATE INDEX usage_by_time ON usage (time)",
	"CREATE INDEX collections ON takings (id) WHERE kind = 'collect'",
	"CREATE TABLE head (change INTEGER, last_taking INTEGER, last_usage INTEGER, "
	"restored INTEGER, total INTEGER, checksum INTEGER)",
};

/* Where format 2 differs. `view` gives the rows whose checksums are right, as format 3 has them. */
static const struct {
	const char *columns; /* NULL if it has no such table */
	const char *view;
} format_2_tables[TABLE_COUNT] = {
	[TABLE_TIMERS] = {"name, remaining_ns, duration_ns, state, options, icon, space, once_count",
		"name, remaining_ns, duration_ns, state, options, icon, space"},
	[TABLE_PERIODS] = {NULL, "0, 0, 0"},
	[TABLE_ONCE] = {"timer, slot, number, id", "timer, id, NULL, NULL"},
	[TABLE_OPEN_USAGE] = {NULL, "0, 0, 0, 0, 0"},
	[TABLE_USAGE] = {NULL, "0, 0, 0, 0, 0, 0"},
};
/* clang-format on */

#define DEFINITION_COUNT (TABLE_COUNT + ARRAY_LENGTH(other_definitions))

static const char *definition(size_t index)
{
	return index < TABLE_COUNT ? schema_tables[index].definition
				   : other_definitions[index - TABLE_COUNT];
}

static bool is_defined(sqlite3 *db, const char *sql)
{
	return schema_integer(db, "SELECT 1 FROM main.sqlite_master WHERE sql = %Q", sql);
}

static struct cell cell_of(sqlite3_value *value)
{
	int type = sqlite3_value_type(value);

	if (type == SQLITE_INTEGER)
		return cell_integer(sqlite3_value_int64(value));
	if (type == SQLITE_NULL)
		return (struct cell){CELL_NULL, .bytes = ""};

	/* A fraction is never stored: one that damage has made reads as text, and fails its check.
	 */
	const void *bytes = type == SQLITE_BLOB ? sqlite3_value_blob(value)
						: (const void *)sqlite3_value_text(value);
	return (struct cell){type == SQLITE_BLOB ? CELL_BLOB : CELL_TEXT,
			     .bytes = bytes ? bytes : "",
			     .size = bytes ? (size_t)sqlite3_value_bytes(value) : 0};
}

/* FNV-1a of each cell's type, its number or size in 8 bytes from the lowest up, and its bytes. */
static int64_t checksum_of(const struct cell *cells, int count)
{
	uint64_t digest = DIGEST_START;

	for (const struct cell *cell = cells; cell < cells + count; cell++) {
		uint64_t number = cell->type == CELL_INTEGER ? (uint64_t)cell->integer : cell->size;
		uint8_t heading[9] = {(uint8_t)cell->type};

		for (size_t i = 0; i < 8; i++)
			heading[i + 1] = (uint8_t)(number >> 8 * i);
		digest = digest_more(digest, heading, sizeof(heading));
		digest = digest_more(digest, cell->bytes, cell->size);
	}
	return (int64_t)digest;
}

static void sql_checksum(sqlite3_context *context, int count, sqlite3_value **values)
{
	struct cell cells[COLUMNS_MAX];

	count = count < COLUMNS_MAX ? count : COLUMNS_MAX;
	for (int i = 0; i < count; i++)
		cells[i] = cell_of(values[i]);
	sqlite3_result_int64(context, checksum_of(cells, count));
}

bool schema_read_row(sqlite3_stmt *statement, enum table table, struct row *row)
{
	int count = schema_tables[table].column_count;

	*row = (struct row){ROW_PUT, table, {{0}}};
	for (int i = 0; i < count; i++)
		row->cells[i] = cell_of(sqlite3_column_value(statement, i));
	return sqlite3_column_int64(statement, count) == checksum_of(row->cells, count);
}

int schema_fail(sqlite3 *db, int result, struct problem *problem)
{
	int cause = sqlite3_system_errno(db);

	switch (cause == ENOSPC && (result & 0xff) == SQLITE_IOERR ? SQLITE_FULL : result & 0xff) {
	case SQLITE_NOMEM:
		memory_check(NULL);
		return -ENOMEM;
	case SQLITE_IOERR:
	case SQLITE_CANTOPEN:
		return problem_set(problem, -EIO, "%s",
				   cause ? strerror(cause) : sqlite3_errstr(result));
	case SQLITE_FULL:
		return problem_raise(problem, ERROR_DISK_FULL, "", "the disk is full");
	case SQLITE_BUSY:
		return problem_set(problem, -EIO, "another program has locked the database");
	case SQLITE_READONLY:
		return problem_set(problem, -EIO, "the database is read-only");
	default:
		return problem_set(problem, -EBADMSG, "%s", sqlite3_errmsg(db));
	}
}

int schema_run(sqlite3 *db, struct problem *problem, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	char *sql = memory_check(sqlite3_vmprintf(format, arguments));
	va_end(arguments);

	int result = sqlite3_exec(db, sql, NULL, NULL, NULL);
	sqlite3_free(sql);
	return result == SQLITE_OK ? 0 : schema_fail(db, result, problem);
}

int schema_prepare(sqlite3 *db, sqlite3_stmt **statement, struct problem *problem,
		   const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	char *sql = memory_check(sqlite3_vmprintf(format, arguments));
	va_end(arguments);

	int result = sqlite3_prepare_v2(db, sql, -1, statement, NULL);
	sqlite3_free(sql);
	return result == SQLITE_OK ? 0 : schema_fail(db, result, problem);
}

int64_t schema_integer(sqlite3 *db, const char *format, ...)
{
	sqlite3_stmt *statement = NULL;
	va_list arguments;

	va_start(arguments, format);
	char *sql = memory_check(sqlite3_vmprintf(format, arguments));
	va_end(arguments);

	sqlite3_prepare_v2(db, sql, -1, &statement, NULL);
	int64_t integer =
		sqlite3_step(statement) == SQLITE_ROW ? sqlite3_column_int64(statement, 0) : 0;
	sqlite3_finalize(statement);
	sqlite3_free(sql);
	return integer;
}

int schema_open_uri(const char *path, const char *parameters, int flags, sqlite3 **db,
		    struct problem *problem)
{
	struct buffer uri = {0};

	buffer_append_text(&uri, "file:");
	for (const unsigned char *next = (const unsigned char *)path; *next; next++)
		buffer_printf(&uri, "%%%02x", *next);
	buffer_append_text(&uri, parameters);

	int result = sqlite3_open_v2(memory_check(uri.failed ? NULL : uri.data), db,
				     flags | SQLITE_OPEN_URI | SQLITE_OPEN_NOMUTEX, NULL);
	buffer_finish(&uri);
	if (result == SQLITE_OK)
		result = sqlite3_create_function(*db, "checksum", -1, SQLITE_UTF8, NULL,
						 sql_checksum, NULL, NULL);
	if (result != SQLITE_OK) {
		int error = schema_fail(*db, result, problem);
		sqlite3_close(*db);
		*db = NULL;
		return error;
	}
	sqlite3_busy_timeout(*db, BUSY_MS);
	sqlite3_db_config(*db, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, !(flags & SQLITE_OPEN_CREATE),
			  NULL);
	schema_run(*db, NULL, "PRAGMA temp_store = MEMORY");
	return 0;
}

int schema_open(const char *path, int flags, sqlite3 **db, struct problem *problem)
{
	return schema_open_uri(path, "", flags, db, problem);
}

/* SQLite indexes a write-ahead log in a file of its own, unless it has the database to itself. */
int schema_open_at_rest(const char *path, sqlite3 **db, struct problem *problem)
{
	char *log = memory_check(sqlite3_mprintf("%s-wal", path));
	const char *parameters = access(log, F_OK) == 0 ? "?vfs=unix-none" : "?immutable=1";

	sqlite3_free(log);
	int error = schema_open_uri(path, parameters, SQLITE_OPEN_READONLY, db, problem);
	if (!error)
		schema_run(*db, NULL, "PRAGMA locking_mode = EXCLUSIVE");
	return error;
}

/* Makes the tables and indexes that are not there. */
static int define(sqlite3 *db, struct problem *problem)
{
	int error = schema_run(db, problem, "PRAGMA user_version = %d", SCHEMA_FORMAT);

	for (size_t i = 0; !error && i < DEFINITION_COUNT; i++)
		if (!is_defined(db, definition(i)))
			error = schema_run(db, problem, "%s", definition(i));
	return error;
}

static int insert_head(sqlite3 *db, const struct head *head, struct problem *problem)
{
	return schema_run(db, problem,
			  "INSERT INTO head VALUES (%lld, %lld, 0, 0, %lld, 0); "
			  "UPDATE head SET checksum = checksum(" HEAD_COLUMNS ")",
			  (long long)head->change, (long long)head->last_taking,
			  (long long)head->total);
}

/* Small pages, because a coin rewrites five of them. */
int schema_create(sqlite3 *db, struct problem *problem)
{
	int error = schema_run(db, problem, "PRAGMA page_size = 1024");

	if (!error)
		error = define(db, problem);
	return error ? error : insert_head(db, &(struct head){0}, problem);
}

/* The tables say more than the header, which no checksum covers and `.dump` leaves out. */
int schema_format(sqlite3 *db, const char *copy)
{
	return schema_integer(db, "SELECT 1 FROM %s.sqlite_master WHERE sql LIKE '%%once_count%%'",
			      copy)
		       ? 2
		       : SCHEMA_FORMAT;
}

int schema_make_views(sqlite3 *db, const char *copy, struct problem *problem)
{
	bool is_old = schema_format(db, copy) == 2;
	int error = 0;

	for (enum table table = 0; !error && table < TABLE_COUNT; table++) {
		const struct table_schema *now = &schema_tables[table];
		const char *view = is_old ? format_2_tables[table].view : NULL;
		const char *columns = format_2_tables[table].columns;
		char *select = memory_check(
			!view      ? sqlite3_mprintf("%s, checksum FROM %s.%s", now->columns, copy,
						     now->name)
			: !columns ? sqlite3_mprintf("%s, 0 WHERE 0", view)
				   : sqlite3_mprintf("%s, checksum(%s) FROM %s.%s WHERE checksum = "
						     "checksum(%s)",
						     view, view, copy, now->name, columns));

		error = schema_run(db, problem,
				   "DROP VIEW IF EXISTS temp.stored_%s; "
				   "CREATE TEMP VIEW stored_%s (%s, checksum) AS SELECT %s",
				   now->name, now->name, now->columns, select);
		sqlite3_free(select);
	}
	return error;
}

/* Steps to a row that must be there. */
static int require_row(sqlite3_stmt *statement, const char *otherwise, struct problem *problem)
{
	int result = sqlite3_step(statement);

	if (result == SQLITE_DONE)
		return problem_set(problem, -EBADMSG, "%s", otherwise);
	return result == SQLITE_ROW ? 0
				    : schema_fail(sqlite3_db_handle(statement), result, problem);
}

int schema_read_head(sqlite3 *db, const char *copy, struct head *head, struct problem *problem)
{
	sqlite3_stmt *statement = NULL;

	bool is_old = schema_format(db, copy) == 2;
	int error = schema_prepare(db, &statement, problem,
				   "SELECT %s FROM %s.head WHERE checksum = checksum(%s)",
				   is_old ? "change, last_taking, 0, 0, total" : HEAD_COLUMNS, copy,
				   is_old ? "change, last_taking, total" : HEAD_COLUMNS);
	if (!error)
		error = require_row(statement, "its head has a wrong checksum", problem);
	if (!error)
		*head = (struct head){
			sqlite3_column_int64(statement, 0), sqlite3_column_int64(statement, 1),
			sqlite3_column_int64(statement, 2), sqlite3_column_int64(statement, 3),
			sqlite3_column_int64(statement, 4)};
	sqlite3_finalize(statement);
	return error;
}

/* A migration keeps some of format 2's tables. It makes the rest anew, so their text is no matter.
 */
static int check_definitions(sqlite3 *db, bool is_old, struct problem *problem)
{
	int error = schema_run(db, problem, "SELECT 1 FROM main.sqlite_master");

	for (size_t i = 0; !error && i < DEFINITION_COUNT; i++) {
		bool is_kept = i < TABLE_COUNT && !format_2_tables[i].view;

		if ((is_kept || !is_old) && !is_defined(db, definition(i)))
			error = problem_set(problem, -EBADMSG, "its tables are not those of ooze");
	}
	return error;
}

/* SQLite reads a file whose header names a later "write version", but would never write it. */
static int check_header(sqlite3 *db, struct problem *problem)
{
	sqlite3_file *file = NULL;
	uint8_t write_version = UINT8_MAX;

	sqlite3_file_control(db, "main", SQLITE_FCNTL_FILE_POINTER, (void *)&file);
	file->pMethods->xRead(file, &write_version, 1, 18);
	return write_version <= 2 ? 0 : problem_set(problem, -EBADMSG, "its header is wrong");
}

static int check_pages(sqlite3 *db, struct problem *problem)
{
	sqlite3_stmt *statement = NULL;

	int error =
		schema_prepare(db, &statement, problem,
			       "SELECT 1 FROM pragma_integrity_check WHERE integrity_check = 'ok'");
	if (!error)
		error = require_row(statement, "its pages do not fit together", problem);
	sqlite3_finalize(statement);
	return error;
}

static int check_rows(sqlite3 *db, enum table table, bool is_old, int64_t *total,
		      struct problem *problem)
{
	const struct table_schema *schema = &schema_tables[table];
	sqlite3_stmt *statement = NULL;
	int result = SQLITE_DONE;

	const char *columns = is_old && format_2_tables[table].view ? format_2_tables[table].columns
								    : schema->columns;
	if (!columns)
		return 0;

	int error = schema_prepare(db, &statement, problem, "SELECT checksum, checksum(%s) FROM %s",
				   columns, schema->name);
	while (!error && (result = sqlite3_step(statement)) == SQLITE_ROW) {
		*total ^= sqlite3_column_int64(statement, 0);
		if (sqlite3_column_int64(statement, 0) != sqlite3_column_int64(statement, 1))
			error = problem_set(problem, -EBADMSG, "a row of '%s' has a wrong checksum",
					    schema->name);
	}
	if (!error && result != SQLITE_DONE)
		error = schema_fail(db, result, problem);
	sqlite3_finalize(statement);
	return error;
}

int schema_check(sqlite3 *db, struct head *head, struct problem *problem)
{
	int64_t total = 0;

	int error =
		schema_run(db, problem, "PRAGMA cell_size_check = ON; PRAGMA cache_size = -256");
	bool is_old = schema_format(db, "main") == 2;
	if (!error)
		error = check_definitions(db, is_old, problem);
	if (!error)
		error = check_header(db, problem);
	if (!error)
		error = check_pages(db, problem);
	if (!error)
		error = schema_read_head(db, "main", head, problem);
	for (enum table table = 0; !error && table < TABLE_COUNT; table++)
		error = check_rows(db, table, is_old, &total, problem);
	if (!error && total != head->total)
		error = problem_set(problem, -EBADMSG, "rows are missing from it");
	return error;
}

static int migrate_tables(sqlite3 *db, struct problem *problem)
{
	struct head head = {0};

	int error = schema_read_head(db, "main", &head, problem);
	if (!error)
		error = schema_make_views(db, "main", problem);
	if (!error)
		error = schema_run(db, problem,
				   "PRAGMA synchronous = FULL; PRAGMA journal_mode = WAL; BEGIN; "
				   "CREATE TEMP TABLE old_timers AS SELECT * FROM stored_timers; "
				   "CREATE TEMP TABLE old_once AS SELECT * FROM stored_once; "
				   "DROP TABLE timers; DROP TABLE once; DROP TABLE head");
	if (!error)
		error = define(db, problem);
	if (!error)
		error = schema_run(db, problem,
				   "INSERT INTO timers SELECT * FROM old_timers; "
				   "INSERT OR IGNORE INTO once SELECT * FROM "
				   "old_once; " SCHEMA_RECALL_ONCE_IDS);
	head.total = 0;
	for (enum table table = 0; !error && table < TABLE_COUNT; table++)
		error = check_rows(db, table, false, &head.total, problem);
	if (!error)
		error = insert_head(db, &head, problem);
	return error ? error : schema_run(db, problem, "COMMIT");
}

int schema_migrate(const char *path, struct problem *problem)
{
	sqlite3 *db;

	int error = schema_open(path, SQLITE_OPEN_READWRITE, &db, problem);
	if (!error && schema_format(db, "main") == 2)
		error = migrate_tables(db, problem);
	sqlite3_close(db);
	return error;
}

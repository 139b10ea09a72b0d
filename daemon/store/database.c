#include "daemon/store/database.h"

#include <stdlib.h>
#include <sys/param.h>

#include "daemon/memory.h"

enum {
	CHECKPOINT_PAGES = 1000
};

static const char *const copy_names[COPY_COUNT] = {"main", "mirror"};

struct database {
	sqlite3 *db;
	struct head heads[COPY_COUNT];
	int64_t total; /* of the copy that is being written, as its triggers keep it */
	int log_pages[COPY_COUNT];

	/* Each is prepared at its first use. */
	sqlite3_stmt *actions[ROW_ACTION_COUNT][TABLE_COUNT];
	sqlite3_stmt *set_head[COPY_COUNT];
	sqlite3_stmt *find_once;
	sqlite3_stmt *begin;
	sqlite3_stmt *commit;
};

static void sql_tally(sqlite3_context *context, int count, sqlite3_value **values)
{
	struct database *database = sqlite3_user_data(context);

	for (int i = 0; i < count; i++)
		database->total ^= sqlite3_value_int64(values[i]);
}

static int note_log_pages(void *data, sqlite3 *db, const char *name, int pages)
{
	struct database *database = data;

	database->log_pages[strcmp(name, copy_names[COPY_MAIN]) != 0] = pages;
	return SQLITE_OK;
}

/* The triggers are temporary, so that the files need no function of ours to be read or dumped. */
static int keep_total(struct database *database, enum copy copy, struct problem *problem)
{
	static const char *const triggers[][2] = {
		{"INSERT", "new.checksum"},
		{"UPDATE", "old.checksum, new.checksum"},
		{"DELETE", "old.checksum"},
	};
	int error =
		schema_read_head(database->db, copy_names[copy], &database->heads[copy], problem);

	for (int table = 0; table < TABLE_COUNT; table++)
		for (int i = 0; !error && i < 3; i++)
			error = schema_run(database->db, problem,
					   "CREATE TEMP TRIGGER tally_%d_%d_%d AFTER %s ON %s.%s "
					   "BEGIN SELECT tally(%s); END",
					   copy, table, i, triggers[i][0], copy_names[copy],
					   schema_tables[table].name, triggers[i][1]);
	return error;
}

static int connect_to(const char *path, int flags, struct database **database,
		      struct problem *problem)
{
	*database = memory_new(sizeof(**database));

	int error = schema_open(path, SQLITE_OPEN_READWRITE | flags, &(*database)->db, problem);
	if (error)
		return error;
	sqlite3_create_function((*database)->db, "tally", -1, SQLITE_UTF8, *database, sql_tally,
				NULL, NULL);
	sqlite3_wal_hook((*database)->db, note_log_pages, *database);
	return schema_run((*database)->db, problem,
			  "PRAGMA recursive_triggers = ON"); /* for REPLACE */
}

/* A daemon that was killed may have left a commit that can be read, but was never synced. */
static int take_up(struct database *database, enum copy copy, struct problem *problem)
{
	const char *name = copy_names[copy];

	if (sqlite3_db_readonly(database->db, name))
		return schema_fail(database->db, SQLITE_READONLY, problem);

	int error =
		schema_run(database->db, problem,
			   "PRAGMA %s.synchronous = FULL; PRAGMA %s.journal_mode = WAL; "
			   "PRAGMA %s.cache_size = -48; PRAGMA %s.journal_size_limit = 4194304; "
			   "PRAGMA %s.wal_checkpoint",
			   name, name, name, name, name);
	return error ? error : keep_total(database, copy, problem);
}

int database_open(const char *path, const char *mirror_path, struct database **database,
		  struct problem *problem)
{
	struct database *opened = NULL;

	int error = schema_migrate(path, problem);
	if (!error)
		error = schema_migrate(mirror_path, problem);
	if (!error)
		error = connect_to(path, 0, &opened, problem);
	if (!error)
		error = schema_run(opened->db, problem, "ATTACH '%s%q' AS mirror",
				   *mirror_path == '/' ? "" : "./", mirror_path);
	for (enum copy copy = 0; !error && copy < COPY_COUNT; copy++)
		error = take_up(opened, copy, problem);
	if (error)
		database_close(opened, false);
	else
		*database = opened;
	return error;
}

void database_close(struct database *database, bool tidy)
{
	if (database && database->db) {
		for (sqlite3_stmt *statement; (statement = sqlite3_next_stmt(database->db, NULL));)
			sqlite3_finalize(statement);
		sqlite3_db_config(database->db, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, !tidy, NULL);
		sqlite3_close(database->db);
	}
	free(database);
}

const struct head *database_head(const struct database *database, enum copy copy)
{
	return &database->heads[copy];
}

void database_skip_to(struct database *database, const struct head *lost)
{
	struct head *head = &database->heads[COPY_MAIN];

	head->change = MAX(head->change, lost->change);
	head->last_taking = MAX(head->last_taking, lost->last_taking);
	head->last_usage = MAX(head->last_usage, lost->last_usage);
}

/* Binds as many cells as the statement takes. */
static void bind_cells(sqlite3_stmt *statement, const struct cell *cells)
{
	for (int i = 0; cells && i < sqlite3_bind_parameter_count(statement); i++) {
		const struct cell *cell = &cells[i];

		if (cell->type == CELL_INTEGER)
			sqlite3_bind_int64(statement, i + 1, cell->integer);
		else if (cell->type == CELL_TEXT)
			sqlite3_bind_text(statement, i + 1, cell->bytes, (int)cell->size,
					  SQLITE_STATIC);
		else if (cell->type == CELL_BLOB)
			sqlite3_bind_blob(statement, i + 1, cell->bytes, (int)cell->size,
					  SQLITE_STATIC);
	}
}

static int execute(sqlite3_stmt *statement, const struct cell *cells, struct problem *problem)
{
	bind_cells(statement, cells);

	int result = sqlite3_step(statement);
	int error = result == SQLITE_DONE
			    ? 0
			    : schema_fail(sqlite3_db_handle(statement), result, problem);
	sqlite3_reset(statement);
	sqlite3_clear_bindings(statement);
	return error;
}

static int execute_kept(struct database *database, sqlite3_stmt **statement, const char *sql,
			struct problem *problem)
{
	int error = *statement ? 0 : schema_prepare(database->db, statement, problem, "%s", sql);

	return error ? error : execute(*statement, NULL, problem);
}

/* "?1, ?2, ..." from the column `first` up to `end`, for "%.*s". */
#define PARAMETERS(first, end)                                                                     \
	4 * ((end) - (first)) - 2, &"?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8"[4 * (size_t)(first)]

/* The columns after the first `count`. */
static const char *skip_columns(const char *columns, int count)
{
	while (count-- > 0)
		columns += strcspn(columns, " ") + 1;
	return columns;
}

/* A row is updated where it stands, and only if it differs: that writes the fewest pages. */
static int prepare_put(sqlite3 *db, const struct table_schema *table, sqlite3_stmt **statement,
		       struct problem *problem)
{
	const char *rest = skip_columns(table->columns, table->key_count);
	int count = table->column_count;

	return schema_prepare(db, statement, problem,
			      "INSERT INTO main.%s (%s, checksum) VALUES (%.*s, checksum(%.*s)) ON "
			      "CONFLICT (%.*s) "
			      "DO UPDATE SET (%s, checksum) = (%.*s, excluded.checksum) "
			      "WHERE checksum IS NOT excluded.checksum",
			      table->name, table->columns, PARAMETERS(0, count),
			      PARAMETERS(0, count), (int)(rest - table->columns) - 2,
			      table->columns, rest, PARAMETERS(table->key_count, count));
}

static int prepare_action(sqlite3 *db, const struct row *row, sqlite3_stmt **statement,
			  struct problem *problem)
{
	const struct table_schema *table = &schema_tables[row->table];
	const char *user = row->table == TABLE_IMAGES ? "icon" : "space";

	if (row->action == ROW_PUT)
		return prepare_put(db, table, statement, problem);
	if (row->action == ROW_DELETE)
		return schema_prepare(db, statement, problem, "DELETE FROM main.%s WHERE %.*s = ?1",
				      table->name, (int)strcspn(table->columns, ","),
				      table->columns);
	if (row->action == ROW_CLEAR)
		return schema_prepare(db, statement, problem, "DELETE FROM main.%s", table->name);
	return schema_prepare(db, statement, problem,
			      "DELETE FROM main.%s WHERE name NOT IN "
			      "(SELECT %s FROM main.timers WHERE %s NOT NULL)",
			      table->name, user, user);
}

static int begin(struct database *database, enum copy copy, struct problem *problem)
{
	database->total = database->heads[copy].total;
	return execute_kept(database, &database->begin, "BEGIN", problem);
}

/* Commits with this head, unless there has been an error. */
static int end(struct database *database, enum copy copy, const struct head *head, int error,
	       struct problem *problem)
{
	const struct cell cells[] = {cell_integer(head->change), cell_integer(head->last_taking),
				     cell_integer(head->last_usage), cell_integer(head->restored),
				     cell_integer(head->total)};

	if (!error && !database->set_head[copy])
		error = schema_prepare(database->db, &database->set_head[copy], problem,
				       "UPDATE %s.head SET (" HEAD_COLUMNS ", checksum) = "
				       "(?1, ?2, ?3, ?4, ?5, checksum(?1, ?2, ?3, ?4, ?5))",
				       copy_names[copy]);
	if (!error)
		error = execute(database->set_head[copy], cells, problem);
	if (!error)
		error = execute_kept(database, &database->commit, "COMMIT", problem);
	if (error)
		schema_run(database->db, NULL, "ROLLBACK");
	else
		database->heads[copy] = *head;
	return error;
}

static void give_id(struct cell *id, int64_t *last)
{
	if (id->type == CELL_NULL)
		*id = cell_integer(*last + 1);
	*last = MAX(*last, id->integer);
}

static int close_usage(sqlite3 *db, struct head *head, struct problem *problem)
{
	const char *columns = schema_tables[TABLE_USAGE].columns;

	int error =
		schema_run(db, problem,
			   "WITH rows (%s) AS (SELECT %lld + row_number() OVER (ORDER BY time), "
			   "time, timer, kind, nanoseconds, tag FROM main.open_usage) "
			   "INSERT INTO main.usage SELECT *, checksum(%s) FROM rows; "
			   "DELETE FROM main.open_usage WHERE 1",
			   columns, (long long)head->last_usage, columns);
	head->last_usage += sqlite3_changes(db);
	return error;
}

static int transact(struct database *database, struct transaction transaction,
		    struct problem *problem)
{
	const struct buffer *rows = transaction.rows;
	struct head head = database->heads[COPY_MAIN];
	struct row row;

	int error = begin(database, COPY_MAIN, problem);
	if (!error && transaction.closes_usage)
		error = close_usage(database->db, &head, problem);
	for (size_t offset = 0; !error && rows && rows_next(rows, &offset, &row);) {
		sqlite3_stmt **statement = &database->actions[row.action][row.table];

		if (!*statement)
			error = prepare_action(database->db, &row, statement, problem);
		if (row.table == TABLE_TAKINGS)
			give_id(&row.cells[TAKINGS_ID], &head.last_taking);
		if (row.table == TABLE_USAGE)
			give_id(&row.cells[USAGE_ID], &head.last_usage);
		if (!error)
			error = execute(*statement, row.cells, problem);
	}
	if (!error && transaction.more)
		error = transaction.more(database->db, &head, transaction.data, problem);
	if (!error && !transaction.always && database->total == head.total)
		return schema_run(database->db, problem, "ROLLBACK");
	head.change++;
	head.total = database->total;
	error = end(database, COPY_MAIN, &head, error, problem);
	if (transaction.more)
		schema_run(database->db, NULL, "DETACH backup");
	return error;
}

/*
 * A commit whose sync fails is in the log all the same, where a restart would find it. The next
 * transaction is written over it, so an empty one is made at once.
 */
int database_write(struct database *database, struct transaction transaction,
		   struct problem *problem)
{
	int error = transact(database, transaction, problem);

	if (error == -EIO)
		transact(database, (struct transaction){.always = true}, NULL);
	return error;
}

/* Appends the results that have right checksums. Any other is an error, once all are read. */
static int read_results(sqlite3_stmt *statement, enum table table, struct buffer *rows,
			struct problem *problem)
{
	struct row row;
	int result;
	int error = 0;

	while ((result = sqlite3_step(statement)) == SQLITE_ROW)
		if (schema_read_row(statement, table, &row))
			rows_append(rows, &row);
		else
			error = problem_set(problem, -EBADMSG, "a row has a wrong checksum");
	if (result != SQLITE_DONE)
		error = schema_fail(sqlite3_db_handle(statement), result, problem);
	sqlite3_reset(statement);
	return error;
}

int database_find_once(struct database *database, const struct buffer *keys, struct buffer *found,
		       struct problem *problem)
{
	struct row key;
	int error = 0;

	if (!database->find_once)
		error = schema_prepare(
			database->db, &database->find_once, problem,
			"SELECT %s, checksum FROM main.once WHERE timer = ?1 AND id = ?2",
			schema_tables[TABLE_ONCE].columns);
	for (size_t offset = 0; !error && rows_next(keys, &offset, &key);) {
		bind_cells(database->find_once, key.cells);
		error = read_results(database->find_once, TABLE_ONCE, found, problem);
		sqlite3_clear_bindings(database->find_once);
	}
	return error;
}

/* Checksums are made anew, so that a damaged row spoils the total. */
static int mirror_rows(sqlite3 *db, enum table which, const char *condition,
		       struct problem *problem)
{
	const char *name = schema_tables[which].name;
	const char *columns = schema_tables[which].columns;

	return schema_run(
		db, problem,
		"DELETE FROM mirror.%s WHERE %s AND checksum NOT IN "
		"(SELECT checksum FROM main.%s WHERE %s); "
		"INSERT INTO mirror.%s (%s, checksum) SELECT %s, checksum(%s) FROM main.%s "
		"WHERE %s AND checksum NOT IN (SELECT checksum FROM mirror.%s WHERE %s)",
		name, condition, name, condition, name, columns, columns, columns, name, condition,
		name, condition);
}

/* The quick way looks only at the new rows of the books, and at the `once` IDs that those name. */
static int mirror_tables(struct database *database, bool quick, struct problem *problem)
{
	const struct head *head = &database->heads[COPY_MAIN];
	const struct head *mirrored = &database->heads[COPY_MIRROR];
	char conditions[TABLE_COUNT][128] = {0};

	sqlite3_snprintf(sizeof(*conditions), conditions[TABLE_USAGE], "id > %lld",
			 (long long)mirrored->last_usage);
	sqlite3_snprintf(sizeof(*conditions), conditions[TABLE_TAKINGS], "id > %lld",
			 (long long)mirrored->last_taking);
	sqlite3_snprintf(sizeof(*conditions), conditions[TABLE_ONCE],
			 "(timer, id) IN (SELECT timer, once FROM main.takings WHERE %s)",
			 conditions[TABLE_TAKINGS]);

	int error = begin(database, COPY_MIRROR, problem);
	for (int table = TABLE_COUNT - 1; !error && table >= 0; table--)
		error = mirror_rows(database->db, (enum table)table,
				    quick && *conditions[table] ? conditions[table] : "1", problem);
	if (!error && database->total != head->total)
		error = problem_set(problem, -EBADMSG, "the database and its mirror disagree");
	return end(database, COPY_MIRROR, head, error, problem);
}

int database_mirror(struct database *database, struct problem *problem)
{
	if (database->heads[COPY_MIRROR].change == database->heads[COPY_MAIN].change &&
	    database->heads[COPY_MIRROR].total == database->heads[COPY_MAIN].total)
		return 0;

	int error = mirror_tables(database, true, problem);
	return error == -EBADMSG ? mirror_tables(database, false, problem) : error;
}

bool database_needs_checkpoint(const struct database *database)
{
	return database->log_pages[COPY_MAIN] >= CHECKPOINT_PAGES ||
	       database->log_pages[COPY_MIRROR] >= CHECKPOINT_PAGES;
}

/* If it fails, the log only goes on growing. */
void database_checkpoint(struct database *database)
{
	for (enum copy copy = 0; copy < COPY_COUNT; copy++) {
		if (database->log_pages[copy] < CHECKPOINT_PAGES)
			continue;
		sqlite3_wal_checkpoint(database->db, copy_names[copy]);
		database->log_pages[copy] = 0;
	}
}

/* Nobody else knows of the file, and it is thrown away unless it is finished. */
static int begin_file(const char *path, struct database **database, struct problem *problem)
{
	int error = connect_to(path, SQLITE_OPEN_CREATE, database, problem);

	return error ? error
		     : schema_run((*database)->db, problem,
				  "PRAGMA locking_mode = EXCLUSIVE; PRAGMA journal_mode = OFF; "
				  "PRAGMA synchronous = OFF");
}

static int end_file(struct database *database, int error, struct problem *problem)
{
	if (!error)
		error = schema_run(database->db, problem, "PRAGMA journal_mode = WAL");
	database_close(database, true);
	return error;
}

static int recall_once_ids(sqlite3 *db, struct head *head, void *data, struct problem *problem)
{
	return schema_run(db, problem, SCHEMA_RECALL_ONCE_IDS);
}

int database_make(const char *path, const struct buffer *rows, struct problem *problem)
{
	struct database *database;

	int error = begin_file(path, &database, problem);
	if (!error)
		error = schema_create(database->db, problem);
	if (!error && rows)
		error = keep_total(database, COPY_MAIN, problem);
	if (!error && rows)
		error = transact(database,
				 (struct transaction){rows, true, .more = recall_once_ids},
				 problem);
	return end_file(database, error, problem);
}

int database_copy(const char *path, sqlite3 *source, struct problem *problem)
{
	struct database *database;

	int error = begin_file(path, &database, problem);
	if (!error) {
		sqlite3_backup *backup = sqlite3_backup_init(database->db, "main", source, "main");
		int result =
			backup ? sqlite3_backup_step(backup, -1) : sqlite3_errcode(database->db);

		sqlite3_backup_finish(backup);
		if (result != SQLITE_DONE)
			error = schema_fail(database->db, result, problem);
	}
	return end_file(database, error, problem);
}

static int read_table(sqlite3 *db, enum table table, const char *order, struct buffer *rows,
		      struct problem *problem)
{
	sqlite3_stmt *statement = NULL;

	int error = schema_prepare(db, &statement, problem, "SELECT * FROM stored_%s %s",
				   schema_tables[table].name, order);
	if (!error)
		error = read_results(statement, table, rows, problem);
	sqlite3_finalize(statement);
	return error;
}

int database_read_views(sqlite3 *db, struct buffer *rows, struct problem *problem)
{
	int error = 0;

	for (enum table table = 0; !error && table < TABLE_ONCE; table++)
		error = read_table(db, table, "ORDER BY 1, 2", rows, problem);
	return error;
}

int database_read(sqlite3 *db, struct buffer *rows, struct problem *problem)
{
	int error = schema_make_views(db, "main", problem);

	return error ? error : database_read_views(db, rows, problem);
}

/* A bad page ends a scan, so what lies beyond it is reached from the other end. */
void database_salvage(sqlite3 *db, struct buffer *rows)
{
	schema_run(db, NULL,
		   "PRAGMA writable_schema = ON"); /* so a file that is cut short is read */
	schema_make_views(db, "main", NULL);
	for (enum table table = 0; table < TABLE_COUNT; table++)
		if (read_table(db, table, "", rows, NULL))
			read_table(db, table,
				   schema_tables[table].key_count == 2 ? "ORDER BY 1 DESC, 2 DESC"
								       : "ORDER BY 1 DESC",
				   rows, NULL);
}

/*
 * Any rows with right checksums can be restored, and no damage to their file passes for data.
 *
 * A line of the input is a row, `TABLE|CELL|CELL...`, or `damage|OFFSET|BITS`, which flips those
 * bits of the file. Only an input with such a line is written to a file, since that is slow.
 */
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "common/array.h"
#include "daemon/store/books.h"
#include "daemon/store/database.h"
#include "tests/fuzz/fuzz.h"

/* Of each column: integer, text or blob. */
static const char *const column_types[TABLE_COUNT] = {
	[TABLE_SPACES] = "tiit",  [TABLE_IMAGES] = "tiib",      [TABLE_TIMERS] = "tiitttt",
	[TABLE_PERIODS] = "ttt",  [TABLE_ONCE] = "ttit",        [TABLE_OPEN_USAGE] = "tttit",
	[TABLE_USAGE] = "itttit", [TABLE_TAKINGS] = "itttittt",
};

struct sample {
	struct buffer rows;
	struct buffer live_rows; /* those that a start loads */
	struct {
		uint64_t offset;
		uint8_t bits;
	} damage[16];
	size_t damage_count;
};

static char path[] = P_tmpdir "/ooze-fuzz-XXXXXX";

static const char *next_cell(char **line)
{
	return *line ? strsep(line, "|") : "";
}

static void take_row(struct sample *sample, enum table table, char *line)
{
	struct row row = {ROW_PUT, table, {{0}}};

	for (size_t i = 0; column_types[table][i]; i++) {
		const char *text = next_cell(&line);
		char type = column_types[table][i];

		row.cells[i] = type == 'i'   ? cell_integer(strtoll(text, NULL, 0))
			       : type == 't' ? cell_text(text)
					     : cell_blob(text, strlen(text));
	}
	rows_append(&sample->rows, &row);
	if (table < TABLE_ONCE)
		rows_append(&sample->live_rows, &row);
}

static void take_line(struct sample *sample, char *line)
{
	const char *kind = next_cell(&line);

	for (enum table table = 0; table < TABLE_COUNT; table++)
		if (strcmp(kind, schema_tables[table].name) == 0)
			take_row(sample, table, line);
	if (strcmp(kind, "damage") == 0 && sample->damage_count < ARRAY_LENGTH(sample->damage)) {
		sample->damage[sample->damage_count].offset = strtoull(next_cell(&line), NULL, 0);
		sample->damage[sample->damage_count++].bits =
			(uint8_t)strtoul(next_cell(&line), NULL, 0);
	}
}

static void append_books(sqlite3 *db, enum table table, bool is_total, struct buffer *contents)
{
	struct books_query query = {
		.table = table,
		.is_total = is_total,
		.pattern = (char[]){"*"},
		.since = {.given = is_total, .seconds = 1767225600},
		.since_collection = is_total,
		.groupings = (1U << GROUP_COUNT) - 1,
	};

	if (table == TABLE_USAGE)
		query.groupings &= ~(1U << GROUP_SOURCE);
	if (books_answer(db, &query, NULL) == 0) {
		buffer_append(contents, query.items.data, query.items.length);
		buffer_append(contents, query.fields.data, query.fields.length);
	}
	buffer_finish(&query.items);
	buffer_finish(&query.fields);
}

/* A file also has a `once` row for each ID in its takings. */
static void check_salvage(sqlite3 *db, const struct buffer *stored)
{
	struct buffer saved = {0};
	struct row row;

	database_salvage(db, &saved);
	for (size_t start = 0, end = 0; rows_next(&saved, &end, &row); start = end)
		assert(row.table == TABLE_ONCE ||
		       memmem(stored->data, stored->length, saved.data + start, end - start));
	buffer_finish(&saved);
}

/* Returns whether the file passes for whole, and then appends all that can be read from it. */
static bool read_file(const struct sample *sample, struct buffer *contents)
{
	struct problem problem = {0};
	struct head head;
	sqlite3 *db;

	int result = schema_open_at_rest(path, &db, &problem);
	if (result == 0)
		result = schema_check(db, &head, &problem);
	if (result == 0) {
		result = database_read(db, contents, NULL);
		assert(result == 0);
		for (int i = 0; i < 4; i++)
			append_books(db, i < 2 ? TABLE_TAKINGS : TABLE_USAGE, i % 2, contents);
	} else {
		fuzz_check_refusal(result, &problem);
		if (db)
			check_salvage(db, &sample->rows);
	}
	sqlite3_close(db);
	return result == 0;
}

static void remove_file(void)
{
	unlink(path);
}

static int empty_file(void)
{
	static int file = -1;

	if (file < 0) {
		file = mkstemp(path);
		atexit(remove_file);
	}
	if (ftruncate(file, 0))
		abort();
	return file;
}

static void damage_file(int file, const struct sample *sample)
{
	uint64_t size = (uint64_t)lseek(file, 0, SEEK_END);

	for (size_t i = 0; i < sample->damage_count; i++) {
		off_t offset = (off_t)(sample->damage[i].offset % size);
		uint8_t byte;

		if (pread(file, &byte, 1, offset) != 1 ||
		    pwrite(file, &(uint8_t){byte ^ sample->damage[i].bits}, 1, offset) != 1)
			abort();
	}
}

static void check_file(const struct sample *sample)
{
	struct buffer before = {0};
	struct buffer after = {0};
	int file = empty_file();

	if (database_make(path, &sample->rows, NULL) < 0)
		return;

	bool whole = read_file(sample, &before);
	assert(whole);
	damage_file(file, sample);
	if (read_file(sample, &after))
		assert(after.length == before.length &&
		       memcmp(after.data, before.data, after.length) == 0);
	buffer_finish(&before);
	buffer_finish(&after);
}

void fuzz_format_2(const uint8_t *data, size_t size)
{
	char *text = fuzz_text(data, size);
	struct sample sample = {0};

	for (char *rest = text; rest;)
		take_line(&sample, strsep(&rest, "\n"));
	if (sample.live_rows.length > 0)
		fuzz_check_rows(&sample.live_rows);
	if (sample.rows.length > 0 && sample.damage_count > 0)
		check_file(&sample);
	buffer_finish(&sample.rows);
	buffer_finish(&sample.live_rows);
	free(text);
}

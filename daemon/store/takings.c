#include "daemon/store/takings.h"

#include <stdlib.h>

#include "common/text.h"
#include "daemon/memory.h"
#include "daemon/store/decimal.h"
#include "protocol/field.h"

struct sum {
	int64_t count;
	struct decimal seconds;
	struct decimal value;
};

struct group {
	char *key; /* a day, or a source */
	struct sum sum;
};

struct reading {
	struct takings_query *query;
	struct problem *problem;
	int item_count;
	struct sum total;
	struct group *groups;
	size_t group_count;
	size_t group_capacity;
};

enum {
	ENOUGH = 1
};

static int begin_item(struct reading *reading)
{
	if (++reading->item_count > TAKINGS_REPLY_ROWS)
		return problem_set(
			reading->problem, -E2BIG,
			"a reply may have 50,000 rows: narrow it with 'since' and 'until', "
			"or page through a list with 'limit' and 'after'");
	buffer_append_text(&reading->query->items, "item");
	return 0;
}

static int list_row(struct reading *reading, const struct cell *cells)
{
	struct takings_query *query = reading->query;
	struct buffer *line = &query->items;

	if (query->limit > 0 && reading->item_count == query->limit) {
		field_boolean(&query->fields, "more", true);
		return ENOUGH;
	}
	if (begin_item(reading))
		return -E2BIG;
	field_integer(line, "id", cells[TAKINGS_ID].integer);
	field_text(line, "time", cells[TAKINGS_TIME].bytes);
	field_text(line, "timer", cells[TAKINGS_TIMER].bytes);
	field_text(line, "kind", cells[TAKINGS_KIND].bytes);
	field_duration(line, "seconds", cells[TAKINGS_NANOSECONDS].integer);
	if (cells[TAKINGS_VALUE].size > 0)
		field_text(line, "value", cells[TAKINGS_VALUE].bytes);
	field_text(line, "source", cells[TAKINGS_SOURCE].bytes);
	if (cells[TAKINGS_ONCE].size > 0)
		field_text(line, "once", cells[TAKINGS_ONCE].bytes);
	buffer_append_text(line, "\n");
	return 0;
}

static void write_sum(struct buffer *fields, struct sum sum)
{
	sum.seconds.places = 3;
	field_integer(fields, "count", sum.count);
	field_key(fields, "seconds");
	decimal_format(sum.seconds, fields);
	field_key(fields, "value");
	decimal_format(sum.value, fields);
}

static int compare_groups(const void *a, const void *b)
{
	return strcmp(((const struct group *)a)->key, ((const struct group *)b)->key);
}

static int write_groups(struct reading *reading)
{
	struct takings_query *query = reading->query;

	if (reading->group_count > 0)
		qsort(reading->groups, reading->group_count, sizeof(struct group), compare_groups);
	for (size_t i = 0; i < reading->group_count; i++) {
		if (begin_item(reading))
			return -E2BIG;
		field_text(&query->items, query->answer == TAKINGS_TOTAL_BY_DAY ? "day" : "source",
			   reading->groups[i].key);
		write_sum(&query->items, reading->groups[i].sum);
		buffer_append_text(&query->items, "\n");
	}
	return 0;
}

/* From the newest back: days come in order, and sources are few. SQL would sort every row. */
static struct sum *find_group(struct reading *reading, const char *key, size_t length)
{
	for (size_t i = reading->group_count; i-- > 0;)
		if (strncmp(reading->groups[i].key, key, length) == 0)
			return &reading->groups[i].sum;

	reading->groups = memory_reserve(reading->groups, &reading->group_capacity,
					 reading->group_count + 1, sizeof(struct group));
	reading->groups[reading->group_count] =
		(struct group){.key = memory_check(strndup(key, length))};
	return &reading->groups[reading->group_count++].sum;
}

static void add_to(struct sum *sum, const struct cell *cells, struct decimal value)
{
	sum->count++;
	decimal_add(&sum->seconds, decimal_of_billionths(cells[TAKINGS_NANOSECONDS].integer, 0));
	decimal_add(&sum->value, value);
}

static int total_row(struct reading *reading, const struct cell *cells)
{
	const struct cell *source = &cells[TAKINGS_SOURCE];
	struct decimal value = {0};

	if (strcmp(cells[TAKINGS_KIND].bytes, "add") != 0)
		return 0;
	if (cells[TAKINGS_VALUE].size > 0)
		decimal_parse(cells[TAKINGS_VALUE].bytes, &value, NULL);
	add_to(&reading->total, cells, value);
	if (reading->query->answer == TAKINGS_TOTAL_BY_DAY)
		add_to(find_group(reading, cells[TAKINGS_TIME].bytes, DATE_DAY_LENGTH), cells,
		       value);
	else if (reading->query->answer == TAKINGS_TOTAL_BY_SOURCE)
		add_to(find_group(reading, source->bytes, source->size + 1), cells, value);
	return 0;
}

/*
 * A list goes in order of id. It starts and ends at the ids that the index gives for its dates, and
 * so needs no sorting, even if the clock has jumped.
 */
static int prepare(sqlite3 *db, const struct takings_query *query, sqlite3_stmt **statement,
		   struct problem *problem)
{
	const char *condition = "time >= ?1 AND time < ?2";

	if (query->answer == TAKINGS_LIST && !*query->since && !*query->until)
		condition = "id > ?3 ORDER BY id";
	else if (query->answer == TAKINGS_LIST)
		condition = "+time >= ?1 AND +time < ?2 AND id > max(?3, "
			    "(SELECT min(+id) - 1 FROM stored_takings WHERE time >= ?1 AND time < "
			    "?2)) AND id "
			    "<= "
			    "(SELECT max(+id) FROM stored_takings WHERE time >= ?1 AND time < ?2) "
			    "ORDER BY id";

	int error = schema_prepare(db, statement, problem,
				   "SELECT %s, checksum FROM stored_takings WHERE %s",
				   schema_tables[TABLE_TAKINGS].columns, condition);
	if (error)
		return error;
	sqlite3_bind_text(*statement, 1, query->since, -1, SQLITE_STATIC);
	sqlite3_bind_text(*statement, 2, *query->until ? query->until : "~", -1, SQLITE_STATIC);
	if (query->answer == TAKINGS_LIST)
		sqlite3_bind_int64(*statement, 3, query->after);
	return 0;
}

static int read_rows(sqlite3 *db, struct reading *reading)
{
	const struct takings_query *query = reading->query;
	sqlite3_stmt *statement = NULL;
	struct row row;
	int result = SQLITE_DONE;

	int error = schema_make_views(db, "main", reading->problem);
	if (!error)
		error = prepare(db, query, &statement, reading->problem);
	while (!error && (result = sqlite3_step(statement)) == SQLITE_ROW) {
		if (!schema_read_row(statement, TABLE_TAKINGS, &row))
			error = problem_set(reading->problem, -EBADMSG,
					    "a row has a wrong checksum");
		else if (text_match(query->pattern, row.cells[TAKINGS_TIMER].bytes))
			error = query->answer == TAKINGS_LIST ? list_row(reading, row.cells)
							      : total_row(reading, row.cells);
	}
	if (!error && result != SQLITE_DONE)
		error = schema_fail(db, result, reading->problem);
	sqlite3_finalize(statement);
	return error == ENOUGH ? 0 : error;
}

int takings_answer(sqlite3 *db, struct takings_query *query, struct problem *problem)
{
	struct reading reading = {.query = query, .problem = problem};

	int error = db ? read_rows(db, &reading) : 0;
	if (!error && query->answer != TAKINGS_LIST) {
		error = write_groups(&reading);
		write_sum(&query->fields, reading.total);
	}
	for (size_t i = 0; i < reading.group_count; i++)
		free(reading.groups[i].key);
	free(reading.groups);
	if (!error && (query->items.failed || query->fields.failed))
		error = problem_set(problem, -ENOMEM, "there is no memory for the reply");
	return error;
}

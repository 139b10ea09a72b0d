#include "daemon/store/books.h"

#include <search.h>
#include <stdlib.h>

#include "common/array.h"
#include "common/calendar.h"
#include "common/text.h"
#include "daemon/memory.h"
#include "daemon/store/decimal.h"
#include "protocol/field.h"

const char *const grouping_names[GROUP_COUNT] = {
	"hour", "weekday", "week-hour", "day", "month", "length", "timer", "source", "tag",
};

struct sum {
	int64_t count;
	int64_t paid;
	struct decimal seconds;
	struct decimal value;
};

/* Its key is a number or a text. The lines of a total come in the order of these three. */
struct group {
	enum grouping by;
	int64_t number;
	const char *text;
	struct sum sum;
	char own_text[];
};

struct reading {
	struct books_query *query;
	struct problem *problem;
	int item_count;
	struct sum total;
	void *groups; /* a tree of tsearch() */
};

enum {
	ENOUGH = 1
};

static int count_item(struct reading *reading)
{
	if (++reading->item_count <= BOOKS_REPLY_ROWS)
		return 0;
	return problem_set(reading->problem, -E2BIG,
			   "a reply may have 50,000 rows: narrow it with 'since' and 'until', "
			   "or page through a list with 'limit' and 'after'");
}

static void field_if_any(struct buffer *line, const char *key, const struct cell *cell)
{
	if (cell->size > 0)
		field_text(line, key, cell->bytes);
}

static int list_row(struct reading *reading, const struct cell *cells)
{
	struct books_query *query = reading->query;
	struct buffer *line = &query->items;

	if (query->limit > 0 && reading->item_count == query->limit) {
		field_boolean(&query->fields, "more", true);
		return ENOUGH;
	}
	buffer_append_text(line, "item");
	field_integer(line, "id", cells[TAKINGS_ID].integer);
	field_text(line, "time", cells[TAKINGS_TIME].bytes);
	field_text(line, "timer", cells[TAKINGS_TIMER].bytes);
	if (query->table == TABLE_USAGE)
		field_text(line, "tag", cells[USAGE_TAG].bytes);
	else
		field_text(line, "kind", cells[TAKINGS_KIND].bytes);
	field_duration(line, "seconds", cells[TAKINGS_NANOSECONDS].integer);
	if (query->table == TABLE_TAKINGS) {
		field_if_any(line, "value", &cells[TAKINGS_VALUE]);
		field_text(line, "source", cells[TAKINGS_SOURCE].bytes);
		field_if_any(line, "once", &cells[TAKINGS_ONCE]);
	}
	buffer_append_text(line, "\n");
	return count_item(reading);
}

static void write_sum(const struct books_query *query, struct buffer *fields, struct sum sum)
{
	sum.seconds.places = 3;
	field_integer(fields, "count", sum.count);
	field_key(fields, "seconds");
	decimal_format(sum.seconds, fields);
	if (query->table == TABLE_USAGE)
		return;
	decimal_add(&sum.value, (struct decimal){.places = query->value_places});
	field_key(fields, "value");
	decimal_format(sum.value, fields);
	field_integer(fields, "paid", sum.paid);
	field_integer(fields, "unpaid", sum.count - sum.paid);
}

static void write_group(const void *node, VISIT visit, void *data)
{
	static const char weekdays[][4] = {"Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"};
	const struct group *group = *(const struct group *const *)node;
	struct books_query *query = data;
	struct buffer *line = &query->items;
	int number = (int)group->number;
	char day[DATE_TEXT_SIZE];

	if (visit != postorder && visit != leaf)
		return;
	buffer_append_text(line, "item");
	if (group->by >= GROUP_TIMER)
		field_text(line, grouping_names[group->by], group->text);
	else
		field_key(line, grouping_names[group->by]);
	if (group->by == GROUP_HOUR || group->by == GROUP_LENGTH) {
		buffer_printf(line, "%d", number);
	} else if (group->by == GROUP_WEEKDAY) {
		buffer_append_text(line, weekdays[number]);
	} else if (group->by == GROUP_WEEK_HOUR) {
		buffer_printf(line, "%s-%02d", weekdays[number / 24], number % 24);
	} else if (group->by == GROUP_DAY || group->by == GROUP_MONTH) {
		date_format_local(group->number * SECONDS_PER_DAY, day);
		buffer_append(line, day, strlen(group->by == GROUP_DAY ? "2026-12-24" : "2026-12"));
	}
	write_sum(query, line, group->sum);
	buffer_append_text(line, "\n");
}

static int compare_groups(const void *one, const void *other)
{
	const struct group *a = one;
	const struct group *b = other;

	if (a->by != b->by)
		return a->by < b->by ? -1 : 1;
	if (a->number != b->number)
		return a->number < b->number ? -1 : 1;
	return strcmp(a->text, b->text);
}

/* The shortest length, in seconds, of the class that this one is in. */
static int length_class(int64_t length_ns)
{
	static const int classes[] = {3600, 1800, 1200, 600, 300, 120, 60, 30};

	for (size_t i = 0; i < ARRAY_LENGTH(classes); i++)
		if (length_ns / 1000000000 >= classes[i])
			return classes[i];
	return 0;
}

/* The hours after midnight keep their numbers, but belong to the day before until a day starts. */
static struct group group_of(enum grouping by, const struct cell *cells, int64_t local_s,
			     int day_starts_s)
{
	int64_t day = calendar_day(local_s - day_starts_s);
	int64_t hour = (local_s - calendar_day(local_s) * SECONDS_PER_DAY) / 3600;
	int64_t weekday = (day % 7 + 10) % 7; /* day 0 was a Thursday */

	switch (by) {
	case GROUP_HOUR:
		return (struct group){by, hour, .text = ""};
	case GROUP_WEEKDAY:
		return (struct group){by, weekday, .text = ""};
	case GROUP_WEEK_HOUR:
		return (struct group){by, weekday * 24 + hour, .text = ""};
	case GROUP_DAY:
		return (struct group){by, day, .text = ""};
	case GROUP_MONTH:
		return (struct group){by, date_first_of_month(day), .text = ""};
	case GROUP_LENGTH:
		return (struct group){by, length_class(cells[USAGE_NANOSECONDS].integer),
				      .text = ""};
	case GROUP_TIMER:
		return (struct group){by, .text = cells[TAKINGS_TIMER].bytes};
	case GROUP_SOURCE:
		return (struct group){by, .text = cells[TAKINGS_SOURCE].bytes};
	default:
		return (struct group){by, .text = cells[USAGE_TAG].bytes};
	}
}

/* NULL if there are too many. SQL's GROUP BY would sort every row, once for each grouping. */
static struct sum *find_sum(struct reading *reading, const struct group *key)
{
	struct group **found = (struct group **)tfind(key, &reading->groups, compare_groups);

	if (found)
		return &(*found)->sum;
	if (count_item(reading))
		return NULL;

	size_t size = strlen(key->text) + 1;
	struct group *group = memory_new(sizeof(*group) + size);
	*group = *key;
	group->text = memcpy(group->own_text, key->text, size);
	memory_check(tsearch(group, &reading->groups, compare_groups));
	return &group->sum;
}

static void add_to(struct sum *sum, const struct sum *row)
{
	sum->count++;
	sum->paid += row->paid;
	decimal_add(&sum->seconds, row->seconds);
	decimal_add(&sum->value, row->value);
}

static int total_row(struct reading *reading, const struct cell *cells, int64_t local_s)
{
	const struct books_query *query = reading->query;
	struct sum row = {
		.paid = query->table == TABLE_TAKINGS && cells[TAKINGS_VALUE].size > 0,
		.seconds = decimal_of_billionths(cells[TAKINGS_NANOSECONDS].integer, 0),
	};

	if (row.paid)
		decimal_parse(cells[TAKINGS_VALUE].bytes, &row.value, NULL);
	add_to(&reading->total, &row);
	for (enum grouping by = 0; by < GROUP_COUNT; by++) {
		if (!(query->groupings >> by & 1))
			continue;

		struct group key = group_of(by, cells, local_s, query->day_starts_s);
		struct sum *sum = find_sum(reading, &key);
		if (!sum)
			return -E2BIG;
		add_to(sum, &row);
	}
	return 0;
}

static int take_row(struct reading *reading, const struct cell *cells)
{
	const struct books_query *query = reading->query;
	struct date date = date_read(cells[TAKINGS_TIME].bytes);

	if ((query->since.given && date_is_before(date, query->since)) ||
	    (query->until.given && !date_is_before(date, query->until)) ||
	    (query->kind && strcmp(cells[TAKINGS_KIND].bytes, query->kind) != 0) ||
	    !text_match(query->pattern, cells[TAKINGS_TIMER].bytes))
		return 0;
	return query->is_total ? total_row(reading, cells, date.local_s) : list_row(reading, cells);
}

/* The ids of the takings are exact. Usage has ids of its own, and goes by the time. */
static int find_collection(sqlite3 *db, struct books_query *query, struct problem *problem)
{
	sqlite3_stmt *statement = NULL;
	struct row row;

	int error =
		schema_prepare(db, &statement, problem,
			       "SELECT * FROM stored_takings WHERE kind = 'collect' AND id < %lld "
			       "ORDER BY id DESC",
			       (long long)query->before);
	int result = error ? SQLITE_DONE : sqlite3_step(statement);
	if (result != SQLITE_ROW)
		error = result == SQLITE_DONE ? error : schema_fail(db, result, problem);
	else if (!schema_read_row(statement, TABLE_TAKINGS, &row))
		error = problem_set(problem, -EBADMSG, "a row has a wrong checksum");
	else if (query->table == TABLE_USAGE)
		query->since = date_as_bound(date_read(row.cells[TAKINGS_TIME].bytes));
	else if (row.cells[TAKINGS_ID].integer > query->after)
		query->after = row.cells[TAKINGS_ID].integer;
	sqlite3_finalize(statement);
	return error;
}

/*
 * Rows are read in order of id, between the ids that the index gives for their dates. That needs no
 * sorting, even if the clock has jumped. A moment may be written up to a day away, in another zone.
 */
static int prepare(sqlite3 *db, const struct books_query *query, sqlite3_stmt **statement,
		   struct problem *problem)
{
	const char *table = schema_tables[query->table].name;
	const struct date_bound *since = &query->since;
	const struct date_bound *until = &query->until;
	long long after = query->after;
	long long before = query->before;
	char from[DATE_TEXT_SIZE] = "";
	char to[DATE_TEXT_SIZE] = "~";

	if (since->given)
		date_format_local(since->seconds - (since->is_moment ? SECONDS_PER_DAY : 0), from);
	if (until->given)
		date_format_local(until->seconds + (until->is_moment ? SECONDS_PER_DAY : 0), to);
	if (!since->given && !until->given)
		return schema_prepare(
			db, statement, problem,
			"SELECT * FROM stored_%s WHERE id > %lld AND id < %lld ORDER BY id", table,
			after, before);
	return schema_prepare(
		db, statement, problem,
		"WITH span AS (SELECT min(+id) AS low, max(+id) AS high FROM stored_%s "
		"WHERE time >= %Q AND time < %Q) SELECT * FROM stored_%s "
		"WHERE id > max(%lld, (SELECT low - 1 FROM span)) "
		"AND id < min(%lld, (SELECT high + 1 FROM span)) "
		"AND +time >= %Q AND +time < %Q ORDER BY id",
		table, from, to, table, after, before, from, to);
}

static int read_rows(sqlite3 *db, struct reading *reading)
{
	struct books_query *query = reading->query;
	sqlite3_stmt *statement = NULL;
	struct row row;
	int result = SQLITE_DONE;

	query->before = query->before ? query->before : INT64_MAX;

	int error = schema_make_views(db, "main", reading->problem);
	if (!error && query->since_collection)
		error = find_collection(db, query, reading->problem);
	if (!error)
		error = prepare(db, query, &statement, reading->problem);
	while (!error && (result = sqlite3_step(statement)) == SQLITE_ROW)
		error = schema_read_row(statement, query->table, &row)
				? take_row(reading, row.cells)
				: problem_set(reading->problem, -EBADMSG,
					      "a row has a wrong checksum");
	if (!error && result != SQLITE_DONE)
		error = schema_fail(db, result, reading->problem);
	sqlite3_finalize(statement);
	return error == ENOUGH ? 0 : error;
}

int books_answer(sqlite3 *db, struct books_query *query, struct problem *problem)
{
	struct reading reading = {.query = query, .problem = problem};

	int error = db ? read_rows(db, &reading) : 0;
	if (!error && query->is_total) {
		twalk_r(reading.groups, write_group, query);
		write_sum(query, &query->fields, reading.total);
	}
	tdestroy(reading.groups, free);
	if (!error && (query->items.failed || query->fields.failed))
		error = problem_set(problem, -ENOMEM, "there is no memory for the reply");
	return error;
}

/* The requests that the store answers: the books, backups, and `storage acknowledge`. */
#include <stdlib.h>
#include <unistd.h>

#include "common/text.h"
#include "daemon/config/settings.h"
#include "daemon/credit/credit.h"
#include "daemon/log.h"
#include "daemon/memory.h"
#include "daemon/requests/handlers.h"
#include "daemon/store/decimal.h"
#include "daemon/store/store.h"

static int step(struct call *call, void *data)
{
	const struct store_request *request = data;
	const struct books_query *query = &request->query;

	if (!request->answered)
		return CALL_WAIT;
	if (request->problem.error)
		return problem_set(&call->problem, request->problem.error, "%s",
				   request->problem.message);
	buffer_append(call->reply, query->items.data, query->items.length);
	buffer_append(call_ok(call), query->fields.data, query->fields.length);
	return 0;
}

static void finish(void *request)
{
	store_request_destroy(request);
}

static int ask_store(struct call *call, struct store_request request)
{
	request.done = call_wake;
	request.data = call;

	struct store_request *kept = memory_copy(&request, sizeof(request));
	store_ask(call->services->store, kept);
	return call_continue(call, step, finish, kept);
}

static const struct books_settings *books_of(const struct call *call)
{
	return &call->services->settings->books;
}

static time_t now_of(const struct call *call)
{
	return (time_t)(scene_date_ns(call->scene) / NS_PER_SECOND);
}

static const char *const *choices_of(const struct call *call, const char *key)
{
	const struct option_table *table = call->request->spec->options;

	return table->fields[options_find(table, key, strlen(key))].choices;
}

static int read_dates(struct call *call, struct books_query *query)
{
	const struct value *since = request_option(call->request, "since");
	const struct value *until = request_option(call->request, "until");
	struct problem *problem = &call->problem;

	query->since_collection = since && text_equal(since->text, "collection");
	if (since && !query->since_collection &&
	    date_parse(since->text, DATE_SINCE, now_of(call), query->day_starts_s, &query->since,
		       problem))
		return problem_set(problem, -EINVAL, "since: %s", problem->message);
	if (until && date_parse(until->text, DATE_UNTIL, now_of(call), query->day_starts_s,
				&query->until, problem))
		return problem_set(problem, -EINVAL, "until: %s", problem->message);
	if (since && until && query->since.given &&
	    query->since.is_moment == query->until.is_moment &&
	    query->since.seconds >= query->until.seconds)
		return problem_set(problem, -EINVAL, "until: '%s' does not come after '%s'",
				   until->text, since->text);
	return 0;
}

static struct books_query query_for(const struct call *call, enum table table, bool is_total)
{
	const struct books_settings *books = books_of(call);

	return (struct books_query){
		.table = table,
		.is_total = is_total,
		.kind = table == TABLE_TAKINGS && is_total ? "add" : NULL,
		.day_starts_s = books->day_starts_s,
		.value_places = decimal_places_of(books->currency),
	};
}

static int ask_books(struct call *call, enum table table, bool is_total)
{
	struct books_query query = query_for(call, table, is_total);
	const struct value *kind = request_option(call->request, "kind");
	const struct value *by = request_option(call->request, "by");
	const struct value *after = request_option(call->request, "after");
	const struct value *limit = request_option(call->request, "limit");

	if (read_dates(call, &query))
		return -EINVAL;
	for (size_t i = 0; by && choices_of(call, "by")[i]; i++)
		for (enum grouping grouping = 0; grouping < GROUP_COUNT; grouping++)
			if (by->chosen >> i & 1 &&
			    text_equal(choices_of(call, "by")[i], grouping_names[grouping]))
				query.groupings |= 1U << grouping;
	query.kind = kind ? choices_of(call, "kind")[kind->choice] : query.kind;
	query.after = after ? after->integer : 0;
	query.limit = limit ? limit->integer : 0;
	query.pattern = memory_copy_text(call_name(call));
	return ask_store(call, (struct store_request){STORE_QUERY, .query = query});
}

int handle_takings_list(struct call *call)
{
	return ask_books(call, TABLE_TAKINGS, false);
}

int handle_takings_total(struct call *call)
{
	return ask_books(call, TABLE_TAKINGS, true);
}

int handle_usage_list(struct call *call)
{
	return ask_books(call, TABLE_USAGE, false);
}

int handle_usage_total(struct call *call)
{
	return ask_books(call, TABLE_USAGE, true);
}

int handle_takings_collect(struct call *call)
{
	struct store_request request = {STORE_COLLECT,
					.query = query_for(call, TABLE_TAKINGS, true)};
	char when[DATE_TEXT_SIZE];

	date_format(now_of(call), when);
	ROWS_APPEND(&request.rows, ROW_PUT, TABLE_TAKINGS, {CELL_NULL}, cell_text(when),
		    cell_text("*"), cell_text("collect"), cell_integer(0), {CELL_NULL},
		    cell_text(call->caller->source));
	request.query.since_collection = true;
	request.query.pattern = memory_copy_text("*");
	return ask_store(call, request);
}

int handle_books_get(struct call *call)
{
	const struct books_settings *books = books_of(call);
	struct buffer *fields = call_ok(call);

	field_key(fields, "day-starts");
	buffer_printf(fields, "%02d:%02d", books->day_starts_s / 3600,
		      books->day_starts_s / 60 % 60);
	field_text(fields, "currency", books->currency);
	field_text(fields, "csv", books->semicolons ? "semicolon" : "comma");
	return 0;
}

int handle_storage_backup(struct call *call)
{
	int fd = call_take_fd(call);

	return fd < 0 ? fd : ask_store(call, (struct store_request){STORE_BACKUP, .fd = fd});
}

int handle_storage_acknowledge(struct call *call)
{
	log_info("%s: acknowledged storage=%s", call->caller->source,
		 store_status(call->services->store));
	return ask_store(call, (struct store_request){.task = STORE_ACKNOWLEDGE});
}

static int step_restore(struct call *call, void *data)
{
	const struct restoration *restoration = data;

	call->problem = restoration->problem;
	return restoration->is_done ? restoration->problem.error : CALL_WAIT;
}

static void finish_restore(void *restoration)
{
	close(((struct restoration *)restoration)->fd);
	free(restoration);
}

int handle_storage_restore(struct call *call)
{
	struct restoration wanted = {call_take_fd(call), call->caller->source, call_wake,
				     .data = call};

	if (wanted.fd < 0)
		return wanted.fd;

	struct restoration *restoration = memory_copy(&wanted, sizeof(wanted));
	if (credit_restore(call->services->credit, restoration, &restoration->problem))
		restoration->is_done = true;
	return call_continue(call, step_restore, finish_restore, restoration);
}

/* The requests that the store answers: the takings, and `storage acknowledge`. */
#include "daemon/log.h"
#include "daemon/memory.h"
#include "daemon/server/requests/handlers.h"

static void wake(void *call)
{
	call_wake(call);
}

static int step(struct call *call, void *data)
{
	const struct store_request *request = data;
	const struct takings_query *query = &request->query;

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

static int ask_store(struct call *call, const struct takings_query *query)
{
	struct store_request *request = memory_new(sizeof(*request));

	*request = (struct store_request){*query, wake, .data = call};
	store_ask(call->services->store, request);
	return call_continue(call, step, finish, request);
}

static int ask_takings(struct call *call, struct takings_query *query)
{
	const struct value *since = options_get(&call->request->options, TAKINGS_OPTION_SINCE);
	const struct value *until = options_get(&call->request->options, TAKINGS_OPTION_UNTIL);
	struct problem *problem = &call->problem;
	time_t now = time(NULL);

	if (since && date_parse(since->text, DATE_SINCE, now, query->since, problem))
		return problem_set(problem, -EINVAL, "since: %s", problem->message);
	if (until && date_parse(until->text, DATE_UNTIL, now, query->until, problem))
		return problem_set(problem, -EINVAL, "until: %s", problem->message);
	if (since && until && strcmp(query->since, query->until) >= 0)
		return problem_set(problem, -EINVAL, "until: '%s' does not come after '%s'",
				   until->text, since->text);
	query->pattern = memory_copy_text(call_name(call));
	return ask_store(call, query);
}

int handle_takings_list(struct call *call)
{
	const struct value *after = options_get(&call->request->options, TAKINGS_LIST_OPTION_AFTER);
	const struct value *limit = options_get(&call->request->options, TAKINGS_LIST_OPTION_LIMIT);
	struct takings_query query = {
		.answer = TAKINGS_LIST,
		.after = after ? after->integer : 0,
		.limit = limit ? limit->integer : 0,
	};

	return ask_takings(call, &query);
}

int handle_takings_total(struct call *call)
{
	const struct value *by = options_get(&call->request->options, TAKINGS_TOTAL_OPTION_BY);
	struct takings_query query = {.answer = TAKINGS_TOTAL};

	if (by)
		query.answer =
			by->choice == BY_DAY ? TAKINGS_TOTAL_BY_DAY : TAKINGS_TOTAL_BY_SOURCE;
	return ask_takings(call, &query);
}

int handle_storage_acknowledge(struct call *call)
{
	log_info("%s: acknowledged storage=%s", call->caller->source,
		 store_status(call->services->store));
	return ask_store(call, &(struct takings_query){0});
}

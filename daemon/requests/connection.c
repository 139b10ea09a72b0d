/* The requests on the connection itself. */
#include "daemon/requests/handlers.h"

int handle_watch(struct call *call)
{
	return events_watch(&call->services->events, &call->client->watcher, call_name(call),
			    &call->problem);
}

int handle_restrict(struct call *call)
{
	client_restrict(call->client);
	return 0;
}

int handle_error_get(struct call *call)
{
	const struct problem *problem = &call->client->last_error;

	if (problem->id == ERROR_OTHER)
		return 0;
	field_text(call_ok(call), "cause", error_id_name((enum error_id)problem->id));
	if (*problem->subject)
		field_text(call_ok(call), "subject", problem->subject);
	return 0;
}

/* server/reader.c opens the batch, so neither this nor a commit that ends one comes here. */
int handle_begin(struct call *call)
{
	return 0;
}

int handle_commit(struct call *call)
{
	return problem_set(&call->problem, -EINVAL, "'commit' needs a 'begin' before it");
}

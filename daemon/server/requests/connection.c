/* The requests on the connection itself. */
#include "daemon/server/requests/handlers.h"

int handle_watch(struct call *call)
{
	subscription_join(call->subscription, &call->services->subscriptions);
	return subscription_watch(call->subscription, call_name(call), &call->problem);
}

/* The session opens the batch. */
int handle_begin(struct call *call)
{
	return 0;
}

/* A commit that ends a batch never comes here. */
int handle_commit(struct call *call)
{
	return problem_set(&call->problem, -EINVAL, "'commit' needs a 'begin' before it");
}

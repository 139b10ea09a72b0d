/* Events, to those who watch and those who wait. */
#include <stdlib.h>
#include <string.h>

#include "common/text.h"
#include "daemon/memory.h"
#include "daemon/scene/timer/timers.h"
#include "daemon/server/requests/handlers.h"
#include "daemon/server/server-private.h"

enum {
	PATTERN_BYTES_MAX = 4096
};

struct wait {
	struct connection *connection;
	const char *name;
	enum timer_state until;
	bool reached;
	bool cancelled;
};

static bool watches(const struct connection *connection, const char *name)
{
	const struct buffer *patterns = &connection->patterns;

	for (size_t at = 0; at < patterns->length; at += strlen(patterns->data + at) + 1)
		if (text_match(patterns->data + at, name))
			return true;
	return false;
}

static void tell_wait(struct wait *wait, const struct scene_event *event)
{
	if (wait->reached || wait->cancelled || strcmp(wait->name, event->name) != 0)
		return;
	wait->reached =
		strcmp(event->type,
		       wait->until == TIMER_EXPIRED ? "timer.expired" : TIMER_EVENT_RUNNING) == 0;
	wait->cancelled = strcmp(event->type, "timer.cancelled") == 0;
	call_wake(&wait->connection->call);
}

void server_publish(void *data, const struct scene_event *event)
{
	struct server *server = data;
	bool public = strcmp(event->type, TIMER_EVENT_RUNNING) != 0;
	struct buffer line = {0};
	struct connection *found[LIMIT_CONNECTIONS];
	size_t count = audience_find(&server->audience, event->name, found);

	for (size_t i = 0; i < count; i++) {
		struct connection *connection = found[i];
		if (connection->wait)
			tell_wait(connection->wait, event);
		if (!public || !watches(connection, event->name))
			continue;
		if (line.length == 0)
			buffer_printf(&line, "event %s%s\n", event->type, event->fields);
		connection_notify(connection, &line);
	}
	buffer_finish(&line);
}

int handle_watch(struct call *call)
{
	struct buffer *patterns = &call->connection->patterns;
	const char *pattern = call_filter(call);

	/* What matches a pattern's own text matches all that the pattern does. */
	if (watches(call->connection, pattern))
		return 0;
	if (patterns->length + strlen(pattern) >= PATTERN_BYTES_MAX)
		return problem_set(&call->problem, -E2BIG,
				   "the patterns that a connection watches may take 4 KiB");
	audience_join(&call->server->audience, call->connection, pattern);
	buffer_append(patterns, pattern, strlen(pattern) + 1);
	return patterns->failed ? problem_set(&call->problem, -ENOMEM, "out of memory") : 0;
}

static int step_wait(struct call *call, void *data)
{
	const struct wait *wait = data;
	const struct timer *timer = object_table_find(timers_table(call->scene), wait->name);

	if (wait->cancelled || (!timer && !wait->reached))
		return problem_set(&call->problem, -ENOENT, "the timer '%s' was cancelled",
				   wait->name);
	if (wait->reached || timer_state(timer) == wait->until) {
		if (timer)
			write_timer_fields(call_ok(call), timer, call->scene->now_ns);
		else
			field_text(call_ok(call), "name", wait->name);
		return 0;
	}
	if (call_timed_out(call))
		return problem_set(&call->problem, -ETIME, "the timer '%s' is still %s", wait->name,
				   timer_state_name(timer_state(timer)));
	if (!call->connection->gone)
		return CALL_WAIT;

	/* The requests behind the wait were meant for after it. */
	connection_abandon(call->connection);
	return problem_set(&call->problem, -ETIME, "the client has gone");
}

static void finish_wait(void *data)
{
	struct wait *wait = data;

	wait->connection->wait = NULL;
	free(wait);
}

int handle_timer_wait(struct call *call)
{
	const char *name = call->request->arguments[0].text;
	const struct value *until = options_get(&call->request->options, WAIT_OPTION_UNTIL);
	const struct value *timeout = options_get(&call->request->options, WAIT_OPTION_TIMEOUT);

	if (!object_table_require(timers_table(call->scene), name, &call->problem))
		return -ENOENT;

	struct wait *wait = memory_new(sizeof(*wait));
	wait->connection = call->connection;
	wait->name = name;
	wait->until = until && until->choice == UNTIL_RUNNING ? TIMER_RUNNING : TIMER_EXPIRED;
	call->connection->wait = wait;
	audience_join(&call->server->audience, call->connection, name);
	if (timeout)
		call_set_timeout(call, timeout->duration_ns);
	return call_continue(call, step_wait, finish_wait, wait);
}

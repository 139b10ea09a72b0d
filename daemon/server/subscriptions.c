#include "daemon/server/subscriptions.h"

#include <string.h>

#include "common/text.h"
#include "daemon/scene/timer/timers.h"

enum {
	PATTERN_BYTES_MAX = 4096,

	/* Each event is matched against every pattern. */
	PATTERNS_EACH = 8,
	PATTERNS_IN_ALL = 2048,
	PATTERNS_OF_GUESTS = 256,
};

static bool watches(const struct subscription *subscription, const char *name)
{
	const struct buffer *patterns = &subscription->patterns;

	for (size_t at = 0; at < patterns->length; at += strlen(patterns->data + at) + 1)
		if (text_match(patterns->data + at, name))
			return true;
	return false;
}

void subscriptions_publish(void *data, const struct scene_event *event)
{
	struct subscriptions *list = data;
	bool public = strcmp(event->type, TIMER_EVENT_RUNNING) != 0;
	struct buffer line = {0};

	for (struct subscription *subscription = TAILQ_FIRST(&list->members); subscription;
	     subscription = TAILQ_NEXT(subscription, link)) {
		if (subscription->waiter)
			subscription->waiter(subscription->waiter_data, event);
		if (!public || !watches(subscription, event->name))
			continue;
		if (line.length == 0)
			buffer_printf(&line, "event %s%s\n", event->type, event->fields);
		connection_notify(subscription->connection, &line);
	}
	buffer_finish(&line);
}

void subscription_join(struct subscription *subscription, struct subscriptions *list)
{
	if (subscription->list)
		TAILQ_REMOVE(&list->members, subscription, link);
	TAILQ_INSERT_TAIL(&list->members, subscription, link);
	subscription->list = list;
}

void subscription_finish(struct subscription *subscription)
{
	if (subscription->list) {
		TAILQ_REMOVE(&subscription->list->members, subscription, link);
		subscription->list->pattern_counts[subscription->by_guest] -=
			subscription->pattern_count;
	}
	buffer_finish(&subscription->patterns);
}

int subscription_watch(struct subscription *subscription, const char *pattern,
		       struct problem *problem)
{
	struct buffer *patterns = &subscription->patterns;

	/* What matches a pattern's own text matches all that the pattern does. */
	if (watches(subscription, pattern))
		return 0;
	if (patterns->length + strlen(pattern) >= PATTERN_BYTES_MAX)
		return problem_set(problem, -E2BIG,
				   "the patterns that a connection watches may take 4 KiB");

	int most = subscription->by_guest ? PATTERNS_OF_GUESTS : PATTERNS_IN_ALL;
	size_t *count = &subscription->list->pattern_counts[subscription->by_guest];
	if (subscription->pattern_count >= PATTERNS_EACH && *count >= (size_t)most)
		return problem_set(problem, -E2BIG,
				   "this socket's connections together may watch %d patterns",
				   most);
	buffer_append(patterns, pattern, strlen(pattern) + 1);
	subscription->pattern_count++;
	++*count;
	subscription->connection->watching = true;
	return patterns->failed ? problem_set(problem, -ENOMEM, "out of memory") : 0;
}

/* Who is told of the scene's events: those who watch, and those who wait. */
#pragma once

#include <sys/queue.h>

#include "daemon/scene/scene.h"
#include "daemon/server/connection.h"

struct subscriptions {
	TAILQ_HEAD(, subscription) members;
	size_t pattern_counts[2]; /* by `by_guest` */
};

/* Set the first two, and zero the rest. */
struct subscription {
	struct connection *connection;
	bool by_guest;
	struct buffer patterns; /* those watched, each ending in a NUL */
	size_t pattern_count;

	/* While a request waits, this hears every event, also those that are not for watchers. */
	void (*waiter)(void *data, const struct scene_event *event);
	void *waiter_data;

	struct subscriptions *list; /* NULL until it joins */
	TAILQ_ENTRY(subscription) link;
};

/* Members hear of an event in the order in which they last joined. */
void subscription_join(struct subscription *subscription, struct subscriptions *list);
void subscription_finish(struct subscription *subscription);
int subscription_watch(struct subscription *subscription, const char *pattern,
		       struct problem *problem);

/* The scene's listener; `data` is the list. */
void subscriptions_publish(void *data, const struct scene_event *event);

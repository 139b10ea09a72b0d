/*
 * Who hears of the scene's events. Listeners are called at once. For watchers, events go to one
 * log, which each reads in its own turns, so a draw client's patterns hold up nobody else. When the
 * log fills, the other watchers read it at once, so a draw client's events cost them none of
 * theirs.
 */
#pragma once

#include "daemon/core/queue.h"
#include "daemon/scene/scene.h"
#include "daemon/store/date.h"

/* It hears internal events too, and must not change the scene. */
struct event_listener {
	void (*hear)(void *data, const struct scene_event *event);
	void *data;
	TAILQ_ENTRY(event_listener) link;
};

/* Set the first three, and zero the rest. */
struct watcher {
	struct worker *worker;
	struct buffer *output;
	bool is_draw_client;
	struct buffer patterns; /* each ends in a NUL; it is a watcher once there is one */
	uint64_t position;      /* of its next event in the log */
	bool has_lost;          /* events that it was too slow for */
	LIST_ENTRY(watcher) link;
};

struct events {
	TAILQ_HEAD(, event_listener) listeners; /* they hear in this order */
	LIST_HEAD(, watcher) watchers;
	struct buffer
		log; /* for each event, three strings: its name, its line, and its private fields */
	uint64_t start; /* the position of the log's first byte */
	size_t charged;
	size_t behind_count; /* of the watchers that have yet to read some of it */
	size_t count;
	int64_t time_s; /* of the last event, and as it was written */
	char time[DATE_TEXT_SIZE];
};

void events_init(struct events *events);
void events_finish(struct events *events);

/* The scene's listener; `data` is the events. */
void events_publish(void *data, const struct scene_event *event);

int events_watch(struct events *events, struct watcher *watcher, const char *pattern,
		 struct problem *problem);
void events_unwatch(struct events *events, struct watcher *watcher);

static inline bool events_wait_for(const struct events *events, const struct watcher *watcher)
{
	return watcher->patterns.length > 0 && !watcher->has_lost &&
	       watcher->position < events->start + events->log.length;
}

/* Reads a few of those that wait, and gives its output the lines of the ones that match. */
void events_read(struct events *events, struct watcher *watcher);

#include "daemon/core/events.h"

#include <stdio.h>
#include <string.h>
#include <sys/param.h>

#include "common/text.h"
#include "daemon/memory.h"

enum {
	PATTERN_BYTES_MAX = 4096,
	EVENTS_PER_READ = 8,

	/* One request can make more events than anyone could read meanwhile. */
	LOG_BYTES_MAX = 64 << 20,
	USUAL_LOG_BYTES = 65536,
};

void events_init(struct events *events)
{
	*events = (struct events){0};
	TAILQ_INIT(&events->listeners);
}

void events_finish(struct events *events)
{
	buffer_finish(&events->log);
	memory_recharge(&events->charged, 0);
}

static void catch_up(struct events *events)
{
	if (--events->behind_count > 0)
		return;
	events->start += events->log.length;
	buffer_truncate(&events->log, 0);
	if (events->log.capacity > USUAL_LOG_BYTES)
		events_finish(events);
}

/* Drops what all have read. If it cannot grow, those who are half of it behind lose theirs. */
static void make_room(struct events *events)
{
	size_t capacity = events->log.capacity;
	bool may_grow = capacity < MIN(memory_budget() / 8, LOG_BYTES_MAX) &&
			memory_fits(MEMORY_EVENTS, capacity);
	uint64_t end = events->start + events->log.length;
	uint64_t oldest = end;
	struct watcher *watcher;

	LIST_FOREACH(watcher, &events->watchers, link) {
		if (!events_wait_for(events, watcher))
			continue;
		watcher->has_lost = !may_grow && end - watcher->position > capacity / 2;
		if (watcher->has_lost) {
			events->behind_count--;
			worker_schedule(watcher->worker);
		} else {
			oldest = MIN(oldest, watcher->position);
		}
	}
	if (may_grow && oldest - events->start < capacity / 2)
		return;
	buffer_consume(&events->log, (size_t)(oldest - events->start));
	events->start = oldest;
}

static bool is_full(const struct events *events, size_t size)
{
	return events->log.length + size >= events->log.capacity &&
	       events->log.capacity >= USUAL_LOG_BYTES;
}

static void read_at_once(struct events *events)
{
	struct watcher *watcher;

	LIST_FOREACH(watcher, &events->watchers, link)
		while (!watcher->is_draw_client && events_wait_for(events, watcher) &&
		       watcher->output->length < LIMIT_UNREAD_BYTES &&
		       memory_fits(MEMORY_BULK,
				   watcher->output->capacity + USUAL_LOG_BYTES * events->count))
			events_read(events, watcher);
}

/* Where the fields begin that the draw socket does not get. They come last. */
static size_t public_length(const struct scene_event *event)
{
	const struct event_spec *spec = &event_table[event->type];
	char key[64];

	for (size_t i = 0; i < spec->field_count; i++) {
		if (spec->fields[i].rights == RIGHT_DRAW)
			continue;
		snprintf(key, sizeof(key), " %s=", spec->fields[i].name);

		const char *found = strstr(event->fields, key);
		if (found)
			return (size_t)(found - event->fields);
	}
	return strlen(event->fields);
}

static const char *time_of(struct events *events, const struct scene_event *event)
{
	int64_t time_s = event->date_ns / NS_PER_SECOND;

	if (time_s != events->time_s || *events->time == '\0')
		date_format((time_t)time_s, events->time);
	events->time_s = time_s;
	return events->time;
}

static void log_event(struct events *events, const struct scene_event *event)
{
	const char *type = event_table[event->type].name;
	const char *time = time_of(events, event);
	size_t size = strlen(event->name) + sizeof("event  time=") + strlen(type) +
		      strlen(event->fields) + strlen(time) + 2;
	struct watcher *watcher;

	if (is_full(events, size))
		read_at_once(events);
	if (is_full(events, size))
		make_room(events);
	if (events->behind_count < events->count) {
		LIST_FOREACH(watcher, &events->watchers, link) {
			events->behind_count +=
				!watcher->has_lost && !events_wait_for(events, watcher);
			worker_schedule(watcher->worker);
		}
	}
	if (events->behind_count == 0)
		return;

	char *end = stpcpy(memory_check(buffer_extend(&events->log, size)), event->name) + 1;
	size_t length = public_length(event);

	end = mempcpy(stpcpy(stpcpy(end, "event "), type), event->fields, length);
	stpcpy(stpcpy(stpcpy(end, " time="), time) + 1, event->fields + length);
	memory_recharge(&events->charged, events->log.capacity);
}

void events_publish(void *data, const struct scene_event *event)
{
	struct events *events = data;
	struct event_listener *listener;

	TAILQ_FOREACH(listener, &events->listeners, link)
		listener->hear(listener->data, event);
	if (events->count > 0 && !event_table[event->type].internal)
		log_event(events, event);
}

static bool watches(const struct watcher *watcher, const char *name)
{
	const struct buffer *patterns = &watcher->patterns;

	for (size_t at = 0; at < patterns->length; at += strlen(patterns->data + at) + 1)
		if (text_match(patterns->data + at, name))
			return true;
	return false;
}

void events_read(struct events *events, struct watcher *watcher)
{
	for (int i = 0; i < EVENTS_PER_READ && events_wait_for(events, watcher); i++) {
		const char *name = events->log.data + (watcher->position - events->start);
		const char *line = name + strlen(name) + 1;
		const char *private = line + strlen(line) + 1;

		if (watches(watcher, name)) {
			buffer_append_text(watcher->output, line);
			buffer_append_text(watcher->output, watcher->is_draw_client ? "" : private);
			buffer_append_text(watcher->output, "\n");
		}
		watcher->position += (size_t)(private - name) + strlen(private) + 1;
		if (!events_wait_for(events, watcher))
			catch_up(events);
	}
}

int events_watch(struct events *events, struct watcher *watcher, const char *pattern,
		 struct problem *problem)
{
	/* If pattern A matches the text of pattern B, A covers B. */
	if (watches(watcher, pattern))
		return 0;
	if (watcher->patterns.length + strlen(pattern) >= PATTERN_BYTES_MAX)
		return problem_set(problem, -E2BIG,
				   "the patterns that a connection watches may take 4 KiB");
	if (watcher->patterns.length == 0) {
		watcher->position = events->start + events->log.length;
		LIST_INSERT_HEAD(&events->watchers, watcher, link);
		events->count++;
	}
	stpcpy(memory_check(buffer_extend(&watcher->patterns, strlen(pattern) + 1)), pattern);
	return 0;
}

void events_unwatch(struct events *events, struct watcher *watcher)
{
	if (watcher->patterns.length == 0)
		return;
	if (events_wait_for(events, watcher))
		catch_up(events);
	LIST_REMOVE(watcher, link);
	events->count--;
	buffer_finish(&watcher->patterns);
}

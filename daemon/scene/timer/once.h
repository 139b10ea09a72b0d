/*
 * `once` IDs. A persistent timer's are on the disk for ever, and only those that a transaction asks
 * about are read into a set. Any other timer keeps its latest in a list.
 */
#pragma once

#include <stdint.h>

#include "daemon/scene/undo-log.h"

/* As `time_ns`, for an ID that an earlier release stored without its time and value. */
#define ONCE_ANY_TIME INT64_MIN

/* An `add` with an ID, as it was asked for. */
struct once {
	const char *timer;
	const char *id;
	int64_t time_ns;
	const char *value; /* may be empty */
};

/* Whether `again` asks for the same time and value. */
bool once_is_repeated_by(const struct once *once, const struct once *again);

/* NULL is an empty list. */
struct once_list;

void once_list_destroy(struct once_list *list);
const struct once *once_list_find(const struct once_list *list, const char *id);

/* Forgets the oldest when full. A rollback must put `*list` itself back, as a timer's does. */
void once_list_add(struct once_list **list, const struct once *once, struct undo_log *undo_log);

/* All zeroes is empty. */
struct once_set {
	void *root;
};

/* Not while a transaction could still undo an addition. */
void once_set_clear(struct once_set *set);

const struct once *once_set_find(const struct once_set *set, const struct once *key);
void once_set_add(struct once_set *set, const struct once *once, struct undo_log *undo_log);

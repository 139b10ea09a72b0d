/* The latest `once` IDs of a timer, numbered from 0 in order of arrival. NULL is an empty list. */
#pragma once

#include <stdint.h>

#include "daemon/scene/undo-log.h"

struct once_list;

void once_list_destroy(struct once_list *list);
bool once_list_has(const struct once_list *list, const char *id);

/* Forgets the oldest when full. A rollback must put `*list` itself back, as a timer's does. */
void once_list_add(struct once_list **list, const char *id, struct undo_log *undo_log);

/* How many it has ever been given. */
int64_t once_list_count(const struct once_list *list);

/* NULL for one that is forgotten, or still to come. */
const char *once_list_get(const struct once_list *list, int64_t number);

/* A stored list comes back as its count, and then its IDs. Not inside a transaction. */
struct once_list *once_list_restore(int64_t count);
void once_list_restore_id(struct once_list *list, int64_t number, const char *id);

/* The latest `once` IDs of a timer. NULL is an empty list. */
#pragma once

#include "daemon/scene/undo-log.h"

struct once_list;

void once_list_destroy(struct once_list *list);
bool once_list_has(const struct once_list *list, const char *id);

/* Forgets the oldest when full. A rollback must put `*list` itself back, as a timer's does. */
void once_list_add(struct once_list **list, const char *id, struct undo_log *undo_log);

/* Oldest first. */
size_t once_list_count(const struct once_list *list);
const char *once_list_at(const struct once_list *list, size_t index);

#include "daemon/scene/timer/once.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>

#include "daemon/memory.h"
#include "protocol/limit.h"

struct once_list {
	struct once *ring[LIMIT_ONCE_IDS];
	uint64_t count; /* of all that it has ever been given */
};

/* 0.50 and 0.5 are one value, and so are 2.0 and 2. */
static size_t significant_length(const char *value)
{
	size_t length = strlen(value);

	if (!strchr(value, '.'))
		return length;
	while (value[length - 1] == '0')
		length--;
	return length - (value[length - 1] == '.');
}

bool once_is_repeated_by(const struct once *once, const struct once *again)
{
	size_t length = significant_length(once->value);

	return once->time_ns == ONCE_ANY_TIME ||
	       (once->time_ns == again->time_ns && length == significant_length(again->value) &&
		memcmp(once->value, again->value, length) == 0);
}

static size_t size_of(const struct once *once)
{
	return sizeof(*once) + strlen(once->timer) + strlen(once->id) + strlen(once->value) + 3;
}

static struct once *once_copy(const struct once *once)
{
	struct once *copy = memory_new(size_of(once));
	char *timer = (char *)(copy + 1);
	char *id = stpcpy(timer, once->timer) + 1;
	char *value = stpcpy(id, once->id) + 1;

	stpcpy(value, once->value);
	*copy = (struct once){timer, id, once->time_ns, value};
	memory_charge(size_of(copy));
	return copy;
}

static void once_destroy(void *once)
{
	if (once)
		memory_refund(size_of(once));
	free(once);
}

void once_list_destroy(struct once_list *list)
{
	if (!list)
		return;
	for (size_t i = 0; i < LIMIT_ONCE_IDS; i++)
		once_destroy(list->ring[i]);
	memory_refund(sizeof(*list));
	free(list);
}

const struct once *once_list_find(const struct once_list *list, const char *id)
{
	for (size_t i = 0; list && i < LIMIT_ONCE_IDS && list->ring[i]; i++)
		if (strcmp(list->ring[i]->id, id) == 0)
			return list->ring[i];
	return NULL;
}

static void undo_list_add(void *target, void *forgotten)
{
	struct once_list *list = target;
	struct once **slot = &list->ring[--list->count % LIMIT_ONCE_IDS];

	once_destroy(*slot);
	*slot = forgotten;
	if (list->count == 0)
		once_list_destroy(list);
}

static void keep_list_add(void *target, void *forgotten)
{
	once_destroy(forgotten);
}

void once_list_add(struct once_list **list, const struct once *once, struct undo_log *undo_log)
{
	static const struct undo_action action = {undo_list_add, keep_list_add};

	if (!*list) {
		*list = memory_new(sizeof(**list));
		memory_charge(sizeof(**list));
	}

	struct once **slot = &(*list)->ring[(*list)->count++ % LIMIT_ONCE_IDS];
	struct once *forgotten = *slot;
	*slot = once_copy(once);
	undo_log_record(undo_log, &action, *list, forgotten);
}

static int compare_keys(const void *first, const void *second)
{
	const struct once *a = first;
	const struct once *b = second;
	int order = strcmp(a->id, b->id);

	return order ? order : strcmp(a->timer, b->timer);
}

void once_set_clear(struct once_set *set)
{
	tdestroy(set->root, once_destroy);
	set->root = NULL;
}

const struct once *once_set_find(const struct once_set *set, const struct once *key)
{
	struct once **found = (struct once **)tfind(key, &set->root, compare_keys);

	return found ? *found : NULL;
}

static void undo_set_add(void *target, void *once)
{
	struct once_set *set = target;

	tdelete(once, &set->root, compare_keys);
	once_destroy(once);
}

void once_set_add(struct once_set *set, const struct once *once, struct undo_log *undo_log)
{
	static const struct undo_action action = {undo_set_add, NULL};

	if (once_set_find(set, once))
		return;

	struct once *copy = once_copy(once);
	memory_check(tsearch(copy, &set->root, compare_keys));
	undo_log_record(undo_log, &action, set, copy);
}

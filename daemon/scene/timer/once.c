#include "daemon/scene/timer/once.h"

#include <stdlib.h>
#include <string.h>

#include "daemon/memory.h"
#include "protocol/limit.h"

struct once_list {
	char *ids[LIMIT_ONCE_IDS]; /* a ring */
	size_t added;
};

size_t once_list_count(const struct once_list *list)
{
	if (!list)
		return 0;
	return list->added < LIMIT_ONCE_IDS ? list->added : LIMIT_ONCE_IDS;
}

const char *once_list_at(const struct once_list *list, size_t index)
{
	return list->ids[(list->added - once_list_count(list) + index) % LIMIT_ONCE_IDS];
}

void once_list_destroy(struct once_list *list)
{
	for (size_t i = 0; i < once_list_count(list); i++)
		free(list->ids[i]);
	free(list);
}

bool once_list_has(const struct once_list *list, const char *id)
{
	for (size_t i = 0; i < once_list_count(list); i++)
		if (strcmp(list->ids[i], id) == 0)
			return true;
	return false;
}

static void undo_add(void *target, void *forgotten)
{
	struct once_list *list = target;
	char **slot = &list->ids[--list->added % LIMIT_ONCE_IDS];

	free(*slot);
	*slot = forgotten;
	if (list->added == 0)
		free(list);
}

static void keep_add(void *target, void *forgotten)
{
	free(forgotten);
}

void once_list_add(struct once_list **list, const char *id, struct undo_log *undo_log)
{
	static const struct undo_action action = {undo_add, keep_add};

	if (!*list)
		*list = memory_new(sizeof(**list));

	char **slot = &(*list)->ids[(*list)->added++ % LIMIT_ONCE_IDS];
	char *forgotten = *slot;
	*slot = memory_copy_text(id);
	undo_log_record(undo_log, &action, *list, forgotten);
}

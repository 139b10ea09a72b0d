#include "daemon/scene/timer/once.h"

#include <stdlib.h>
#include <string.h>

#include "daemon/memory.h"
#include "protocol/limit.h"

struct once_list {
	char *ids[LIMIT_ONCE_IDS]; /* a ring, with gaps only where the store has lost some */
	int64_t count;
};

int64_t once_list_count(const struct once_list *list)
{
	return list ? list->count : 0;
}

static bool is_remembered(const struct once_list *list, int64_t number)
{
	return list && number >= 0 && number < list->count &&
	       number >= list->count - LIMIT_ONCE_IDS;
}

const char *once_list_get(const struct once_list *list, int64_t number)
{
	return is_remembered(list, number) ? list->ids[number % LIMIT_ONCE_IDS] : NULL;
}

static struct once_list *create_list(void)
{
	memory_charge(sizeof(struct once_list));
	return memory_new(sizeof(struct once_list));
}

static char *copy_id(const char *id)
{
	memory_charge(strlen(id) + 1);
	return memory_copy_text(id);
}

static void free_id(char *id)
{
	memory_refund(id ? strlen(id) + 1 : 0);
	free(id);
}

void once_list_destroy(struct once_list *list)
{
	for (int i = 0; i < LIMIT_ONCE_IDS && i < once_list_count(list); i++)
		free_id(list->ids[i]);
	memory_refund(list ? sizeof(*list) : 0);
	free(list);
}

bool once_list_has(const struct once_list *list, const char *id)
{
	for (int i = 0; i < LIMIT_ONCE_IDS && i < once_list_count(list); i++)
		if (list->ids[i] && strcmp(list->ids[i], id) == 0)
			return true;
	return false;
}

static void undo_add(void *target, void *forgotten)
{
	struct once_list *list = target;
	char **slot = &list->ids[--list->count % LIMIT_ONCE_IDS];

	free_id(*slot);
	*slot = forgotten;
	if (list->count == 0)
		once_list_destroy(list);
}

static void keep_add(void *target, void *forgotten)
{
	free_id(forgotten);
}

void once_list_add(struct once_list **list, const char *id, struct undo_log *undo_log)
{
	static const struct undo_action action = {undo_add, keep_add};

	if (!*list)
		*list = create_list();

	char **slot = &(*list)->ids[(*list)->count++ % LIMIT_ONCE_IDS];
	char *forgotten = *slot;
	*slot = copy_id(id);
	undo_log->grows = true;
	undo_log_record(undo_log, &action, *list, forgotten);
}

struct once_list *once_list_restore(int64_t count)
{
	if (count <= 0)
		return NULL;

	struct once_list *list = create_list();
	list->count = count;
	return list;
}

void once_list_restore_id(struct once_list *list, int64_t number, const char *id)
{
	if (is_remembered(list, number) && !once_list_get(list, number))
		list->ids[number % LIMIT_ONCE_IDS] = copy_id(id);
}

#include "daemon/scene/undo-log.h"

#include <stdlib.h>
#include <string.h>

#include "daemon/memory.h"

/* Room for more entries than this is given back after a large batch. */
enum {
	USUAL_ENTRIES = 1024
};

struct saved_bytes {
	size_t size;
	char bytes[];
};

void undo_log_finish(struct undo_log *undo_log)
{
	free(undo_log->entries);
	*undo_log = (struct undo_log){0};
}

void undo_log_record(struct undo_log *undo_log, const struct undo_action *action, void *target,
		     void *saved)
{
	if (!undo_log->open) {
		if (action->keep)
			action->keep(target, saved);
		return;
	}
	undo_log->entries = memory_reserve(undo_log->entries, &undo_log->capacity,
					   undo_log->count + 1, sizeof(*undo_log->entries));
	undo_log->entries[undo_log->count++] = (struct undo_entry){action, target, saved};
}

static void restore_bytes(void *target, void *data)
{
	struct saved_bytes *saved = data;

	memcpy(target, saved->bytes, saved->size);
	free(saved);
}

static void forget_bytes(void *target, void *saved)
{
	free(saved);
}

void undo_log_save(struct undo_log *undo_log, void *memory, size_t size)
{
	static const struct undo_action action = {restore_bytes, forget_bytes};

	if (!undo_log->open)
		return;
	struct saved_bytes *saved = memory_resize(NULL, sizeof(*saved) + size, 1);
	saved->size = size;
	memcpy(saved->bytes, memory, size);
	undo_log_record(undo_log, &action, memory, saved);
}

static void shrink(struct undo_log *undo_log)
{
	if (undo_log->count > 0 || undo_log->capacity <= USUAL_ENTRIES)
		return;
	free(undo_log->entries);
	undo_log->entries = NULL;
	undo_log->capacity = 0;
}

void undo_log_undo_to(struct undo_log *undo_log, size_t count)
{
	while (undo_log->count > count) {
		const struct undo_entry *entry = &undo_log->entries[--undo_log->count];
		if (entry->action->undo)
			entry->action->undo(entry->target, entry->saved);
	}
	shrink(undo_log);
}

void undo_log_commit(struct undo_log *undo_log)
{
	for (size_t i = 0; i < undo_log->count; i++) {
		const struct undo_entry *entry = &undo_log->entries[i];
		if (entry->action->keep)
			entry->action->keep(entry->target, entry->saved);
	}
	undo_log->count = 0;
	shrink(undo_log);
}

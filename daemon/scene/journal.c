#include "daemon/scene/journal.h"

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

void journal_finish(struct journal *journal)
{
	free(journal->entries);
	*journal = (struct journal){0};
}

void journal_record(struct journal *journal, const struct journal_action *action, void *target,
		    void *saved)
{
	if (!journal->open) {
		if (action->keep)
			action->keep(target, saved);
		return;
	}
	journal->entries = memory_reserve(journal->entries, &journal->capacity, journal->count + 1,
					  sizeof(*journal->entries));
	journal->entries[journal->count++] = (struct journal_entry){action, target, saved};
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

void journal_save(struct journal *journal, void *memory, size_t size)
{
	static const struct journal_action action = {restore_bytes, forget_bytes};

	if (!journal->open)
		return;
	struct saved_bytes *saved = memory_resize(NULL, sizeof(*saved) + size, 1);
	saved->size = size;
	memcpy(saved->bytes, memory, size);
	journal_record(journal, &action, memory, saved);
}

static void shrink(struct journal *journal)
{
	if (journal->count > 0 || journal->capacity <= USUAL_ENTRIES)
		return;
	free(journal->entries);
	journal->entries = NULL;
	journal->capacity = 0;
}

void journal_undo_to(struct journal *journal, size_t count)
{
	while (journal->count > count) {
		const struct journal_entry *entry = &journal->entries[--journal->count];
		if (entry->action->undo)
			entry->action->undo(entry->target, entry->saved);
	}
	shrink(journal);
}

void journal_keep(struct journal *journal)
{
	for (size_t i = 0; i < journal->count; i++) {
		const struct journal_entry *entry = &journal->entries[i];
		if (entry->action->keep)
			entry->action->keep(entry->target, entry->saved);
	}
	journal->count = 0;
	shrink(journal);
}

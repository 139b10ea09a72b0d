#include "daemon/scene/timer/journal.h"

#include <stdlib.h>
#include <sys/param.h>

#include "daemon/memory.h"

void journal_clear(struct journal *journal)
{
	for (struct journal_entry *entry; (entry = STAILQ_FIRST(journal));) {
		STAILQ_REMOVE_HEAD(journal, link);
		free((void *)entry->change.name);
		free((void *)entry->change.options);
		free((void *)entry->change.once.id);
		free((void *)entry->change.once.value);
		free(entry);
	}
}

void journal_add(struct journal *journal, const struct journal_entry *original)
{
	struct journal_entry *entry = memory_copy(original, sizeof(*entry));
	struct timer_change *change = &entry->change;

	change->once.timer = change->name = memory_copy_text(change->name);
	if (change->options)
		change->options = memory_copy(change->options, sizeof(*change->options));
	if (change->once.id)
		change->once.id = memory_copy_text(change->once.id);
	change->once.value = memory_copy_text(change->once.value ? change->once.value : "");
	STAILQ_INSERT_TAIL(journal, entry, link);
}

const char *journal_entry_taking(const struct journal_entry *entry)
{
	static const char *const kinds[] = {
		[TIMER_CHANGE_START] = "start",   [TIMER_CHANGE_USE] = "start",
		[TIMER_CHANGE_SET] = "set",       [TIMER_CHANGE_ADD] = "add",
		[TIMER_CHANGE_CANCEL] = "cancel",
	};

	return entry->is_stored && !entry->change.only_looks ? kinds[entry->change.kind] : NULL;
}

int64_t journal_entry_change_ns(const struct journal_entry *entry)
{
	if (entry->change.kind == TIMER_CHANGE_ADD)
		return entry->change.added_ns;
	return MAX(entry->after_ns, 0) - MAX(entry->before_ns, 0);
}

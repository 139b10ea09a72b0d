#include "daemon/scene/timer/journal.h"

#include "daemon/memory.h"
#include "daemon/scene/timer/once.h"

/* A row costs far more than a visit, in memory until it is written and on the disk for good. */
#define EFFORT_TAKING (8 * EFFORT_VISIT)

void journal_init(struct journal *journal, struct undo_log *undo_log)
{
	static const struct object_type type = {"change", sizeof(struct journal_entry),
						.limit = SIZE_MAX};

	*journal = (struct journal){0};
	object_table_init(&journal->touched, &type, undo_log);
}

void journal_finish(struct journal *journal)
{
	object_table_finish(&journal->touched);
	buffer_finish(&journal->takings);
}

void journal_clear(struct journal *journal)
{
	object_table_clear(&journal->touched);
	buffer_finish(&journal->takings);
}

void journal_touch(struct journal *journal, const struct timer *timer, bool pauses)
{
	struct journal_entry *entry = object_table_find(&journal->touched, timer->object.name);

	if (entry) {
		object_table_edit(&journal->touched, entry);
		entry->only_paused &= pauses;
		return;
	}
	entry = object_table_insert(&journal->touched, timer->object.name, NULL);
	entry->only_paused = pauses;
	if (!timer->options.persist)
		return;
	entry->stored_serial = timer->object.serial;
	entry->once_count = once_list_count(timer->once);
	memcpy(entry->icon, timer->options.icon, sizeof(entry->icon));
	memcpy(entry->space, timer->options.placement.space, sizeof(entry->space));
}

/* A taking is packed as itself, then its three texts, and then its whole size. */
static void undo_note(void *target, void *saved)
{
	struct buffer *takings = target;
	size_t size;

	memcpy(&size, takings->data + takings->length - sizeof(size), sizeof(size));
	buffer_truncate(takings, takings->length - size);
}

void journal_note(struct journal *journal, const struct taking *taking)
{
	static const struct undo_action action = {undo_note, NULL};
	const char *texts[] = {taking->timer, taking->value, taking->once};
	struct buffer *takings = &journal->takings;
	size_t start = takings->length;

	buffer_append(takings, taking, sizeof(*taking));
	for (size_t i = 0; i < ARRAY_LENGTH(texts); i++) {
		buffer_append_text(takings, texts[i] ? texts[i] : "");
		buffer_append(takings, "", 1);
	}

	size_t size = takings->length - start + sizeof(size);
	buffer_append(takings, &size, sizeof(size));
	if (takings->failed)
		memory_check(NULL);
	undo_log_record(journal->touched.undo_log, &action, takings, NULL);
	journal->touched.undo_log->effort += EFFORT_TAKING;
	if (taking->kind != TAKING_ADD && taking->change_ns < 0 &&
	    __builtin_sub_overflow(journal->wiped_ns, taking->change_ns, &journal->wiped_ns))
		journal->wiped_ns = INT64_MAX - NS_PER_MS;
}

bool journal_next(const struct journal *journal, size_t *offset, struct taking *taking)
{
	if (*offset >= journal->takings.length)
		return false;

	const char *packed = journal->takings.data + *offset;
	memcpy(taking, packed, sizeof(*taking));
	taking->timer = packed + sizeof(*taking);
	taking->value = taking->timer + strlen(taking->timer) + 1;
	taking->once = taking->value + strlen(taking->value) + 1;
	*offset += (size_t)(taking->once - packed) + strlen(taking->once) + 1 + sizeof(size_t);
	return true;
}

const char *taking_kind_name(enum taking_kind kind)
{
	static const char *const names[] = {"add", "start", "cancel", "set"};

	return names[kind];
}

#include "client/mqtt/book.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "client/mqtt/log.h"
#include "client/mqtt/record.h"

#define ROWS_AT_ONCE 100

/* It is not synced: a position that is lost or torn only makes rows go again. */
void book_resume(struct book *book, const char *state_dir)
{
	char path[PATH_MAX + 16];
	char saved[sizeof(book->position)];

	snprintf(path, sizeof(path), "%s/%s", state_dir, book->name);
	if (read_small_file(path, saved, sizeof(saved), NULL) < 0)
		*saved = '\0';
	if (!*book->position)
		memcpy(book->position, saved, strlen(saved) + 1);
	book->last_id = strtoll(book->position, NULL, 10);
	if (strcmp(saved, book->position) == 0)
		return;

	mkdir(state_dir, 0700);
	FILE *file = fopen(path, "we");
	if (file)
		fputs(book->position, file);
	if (!file || fclose(file) != 0)
		log_line("cannot write %s: %s", path, strerror(errno));
}

static int list_rows(const struct book *book, struct ooze *daemon, long long after, int limit)
{
	char line[96];

	snprintf(line, sizeof(line), "%s after=%lld limit=%d", request_table[book->list].name,
		 after, limit);
	return ooze_request(daemon, line, NULL);
}

static void position_of(const struct ooze_fields *row, char *position, size_t size)
{
	const char *id = ooze_fields_text(row, "id");
	const char *time = ooze_fields_text(row, "time");

	snprintf(position, size, "%s %s", id ? id : "0", time ? time : "");
}

/* On a new card the ids begin again, and the old position would hide as many rows. */
static bool check_position(struct book *book, struct ooze *daemon)
{
	char found[sizeof(book->position)];
	int result = book->last_id > 0 ? list_rows(book, daemon, book->last_id - 1, 1) : -EINVAL;

	if (result < 0 && result != -EINVAL)
		return false;
	position_of(ooze_message_item(ooze_reply(daemon), 0), found, sizeof(found));
	if (result < 0 || strcmp(found, book->position) != 0)
		book->last_id = 0;
	book->is_checked = true;
	return true;
}

/* Books that cannot be read now are tried again at the next update; `status` says why. */
bool book_send(struct book *book, struct ooze *daemon, struct broker *broker)
{
	char topic[TOPIC_BYTES];
	char leaf[32];

	if (!(book->is_checked || check_position(book, daemon)) ||
	    list_rows(book, daemon, book->last_id, ROWS_AT_ONCE) < 0)
		return false;

	const struct ooze_message *reply = ooze_reply(daemon);
	size_t count = ooze_message_item_count(reply);
	if (count == 0)
		return false;
	for (size_t i = 0; i < count; i++) {
		char *json = record_to_json(book->list, ooze_message_item(reply, i));

		broker_publish(broker, cabinet_topic(topic, broker, book->name), json, 0, NULL);
		free(json);
	}
	position_of(ooze_message_item(reply, count - 1), book->position, sizeof(book->position));
	book->last_id = strtoll(book->position, NULL, 10);

	broker_flush(broker);
	snprintf(leaf, sizeof(leaf), "sent/%s", book->name);
	broker_publish(broker, cabinet_topic(topic, broker, leaf), book->position, PUBLISH_RETAINED,
		       NULL);
	return count == ROWS_AT_ONCE;
}

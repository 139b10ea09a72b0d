#include "client/lib/message.h"

#include <stdlib.h>
#include <string.h>

#include "common/number.h"

struct ooze_message *message_create(enum ooze_message_kind kind)
{
	struct ooze_message *message = malloc(sizeof(*message));

	if (message)
		*message = (struct ooze_message){.kind = kind, .fields.message = message};
	return message;
}

static void forget_contents(struct ooze_message *message)
{
	buffer_finish(&message->text);
	buffer_finish(&message->strings);
	buffer_finish(&message->offsets);
	buffer_finish(&message->items);
	buffer_finish(&message->bytes);
	message->fields.count = 0;
}

void message_destroy(struct ooze_message *message)
{
	if (message)
		forget_contents(message);
	free(message);
}

static struct ooze_fields store_fields(struct ooze_message *message, char *const *words,
				       size_t count)
{
	struct ooze_fields fields = {message, message->offsets.length / sizeof(size_t), 0};

	for (size_t i = 0; i < count; i++) {
		size_t offset = message->strings.length;
		size_t key_length = strcspn(words[i], "=");
		const char *value = words[i][key_length] ? words[i] + key_length + 1 : "yes";

		buffer_append(&message->strings, words[i], key_length);
		buffer_append(&message->strings, "", 1);
		buffer_append(&message->strings, value, strlen(value) + 1);
		buffer_append(&message->offsets, &offset, sizeof(offset));
	}
	fields.count = message_is_out_of_memory(message) ? 0 : count;
	return fields;
}

void message_set_fields(struct ooze_message *message, char *const *words, size_t count)
{
	message->fields = store_fields(message, words, count);
}

void message_add_item(struct ooze_message *message, char *const *words, size_t count)
{
	struct ooze_fields item = store_fields(message, words, count);

	buffer_append(&message->items, &item, sizeof(item));
}

void message_fail(struct ooze_message *message, int error, const char *text)
{
	forget_contents(message);
	message->result = error;
	buffer_append_text(&message->text, text);
}

bool message_is_out_of_memory(const struct ooze_message *message)
{
	return message->text.failed || message->strings.failed || message->offsets.failed ||
	       message->items.failed || message->bytes.failed;
}

size_t message_size(const struct ooze_message *message)
{
	return message->strings.length + message->offsets.length + message->items.length +
	       message->bytes.length;
}

void message_queue_finish(struct message_queue *queue)
{
	while (queue->first)
		message_destroy(message_queue_pop(queue));
}

void message_queue_push(struct message_queue *queue, struct ooze_message *message)
{
	message->next = NULL;
	if (queue->first)
		queue->last->next = message;
	else
		queue->first = message;
	queue->last = message;
	queue->count++;
}

struct ooze_message *message_queue_pop(struct message_queue *queue)
{
	struct ooze_message *message = queue->first;

	if (message) {
		queue->first = message->next;
		queue->count--;
	}
	return message;
}

enum ooze_message_kind ooze_message_kind(const struct ooze_message *message)
{
	return message ? message->kind : OOZE_REPLY;
}

int ooze_message_ticket(const struct ooze_message *message)
{
	return message ? message->ticket : 0;
}

int ooze_message_result(const struct ooze_message *message)
{
	return message ? message->result : -EINVAL;
}

const char *ooze_message_text(const struct ooze_message *message)
{
	return message && message->text.data ? message->text.data : "";
}

const struct ooze_fields *ooze_message_fields(const struct ooze_message *message)
{
	static const struct ooze_fields none;

	return message ? &message->fields : &none;
}

size_t ooze_message_item_count(const struct ooze_message *message)
{
	return message ? message->items.length / sizeof(struct ooze_fields) : 0;
}

const struct ooze_fields *ooze_message_item(const struct ooze_message *message, size_t index)
{
	if (index >= ooze_message_item_count(message))
		return NULL;
	return (const struct ooze_fields *)message->items.data + index;
}

const uint8_t *ooze_message_bytes(const struct ooze_message *message, size_t *size)
{
	if (size)
		*size = message ? message->bytes.length : 0;
	return message ? (const uint8_t *)message->bytes.data : NULL;
}

size_t ooze_fields_count(const struct ooze_fields *fields)
{
	return fields ? fields->count : 0;
}

const char *ooze_fields_key(const struct ooze_fields *fields, size_t index)
{
	if (index >= ooze_fields_count(fields))
		return NULL;

	const size_t *offsets = (const size_t *)fields->message->offsets.data;
	return fields->message->strings.data + offsets[fields->first + index];
}

const char *ooze_fields_value(const struct ooze_fields *fields, size_t index)
{
	const char *key = ooze_fields_key(fields, index);

	return key ? key + strlen(key) + 1 : NULL;
}

const char *ooze_fields_text(const struct ooze_fields *fields, const char *key)
{
	for (size_t i = 0; key && i < ooze_fields_count(fields); i++)
		if (strcmp(ooze_fields_key(fields, i), key) == 0)
			return ooze_fields_value(fields, i);
	return NULL;
}

double ooze_fields_number(const struct ooze_fields *fields, const char *key, double fallback)
{
	double number = 0;
	const char *text = ooze_fields_text(fields, key);
	const char *end = text ? number_scan(text, false, &number) : NULL;

	return end && *end == '\0' ? number : fallback;
}

bool ooze_fields_flag(const struct ooze_fields *fields, const char *key)
{
	const char *text = ooze_fields_text(fields, key);

	return text && strcmp(text, "yes") == 0;
}

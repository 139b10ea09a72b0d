/* Replies and events, as they are put together and queued. */
#pragma once

#include "client/ooze.h"
#include "common/buffer.h"
#include "common/problem.h"

struct ooze_fields {
	const struct ooze_message *message;
	size_t first; /* an index into the message's offsets */
	size_t count;
};

enum reply_form {
	REPLY_PLAIN,
	REPLY_BYTES,    /* `bytes=N` on its closing line says how many follow */
	REPLY_JOINED,   /* the `visible` lists of its closing lines make one */
	REPLY_OF_PARTS, /* the first error among its closing lines is the cause of the others */
};

enum reply_fate {
	FATE_DISPATCHED, /* it goes to the handler */
	FATE_COLLECTED,  /* a blocking call is waiting for it */
	FATE_DROPPED,
};

/* A reply is allocated with its request, so that no later failure can lose a ticket. */
struct ooze_message {
	struct ooze_message *next;
	enum ooze_message_kind kind;
	int ticket;
	int result;

	enum reply_form form;
	enum reply_fate fate;
	size_t lines_left; /* closing lines still to come: a batch has one for each request */
	size_t bytes_left;
	bool complete;

	struct buffer text;
	struct buffer strings; /* each key, then its value, with their NULs */
	struct buffer offsets; /* a size_t for each key */
	struct buffer items;   /* a struct ooze_fields for each */
	struct buffer bytes;
	struct ooze_fields fields;
};

struct ooze_message *message_create(enum ooze_message_kind kind);
void message_destroy(struct ooze_message *message);

/* Each takes `key=value` words. */
void message_set_fields(struct ooze_message *message, char *const *words, size_t count);
void message_add_item(struct ooze_message *message, char *const *words, size_t count);

/* Makes it a failure, with no fields. */
void message_fail(struct ooze_message *message, int error, const char *text);

bool message_is_out_of_memory(const struct ooze_message *message);
size_t message_size(const struct ooze_message *message);

/* First in, first out. All zeroes is empty. */
struct message_queue {
	struct ooze_message *first;
	struct ooze_message *last;
	size_t count;
};

void message_queue_finish(struct message_queue *queue);
void message_queue_push(struct message_queue *queue, struct ooze_message *message);
struct ooze_message *message_queue_pop(struct message_queue *queue);

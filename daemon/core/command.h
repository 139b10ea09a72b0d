/* Commands: requests that have been parsed, once, and the batches in which they are made. */
#pragma once

#include <sys/queue.h>

#include "daemon/core/caller.h"
#include "daemon/scene/timer/journal.h"
#include "protocol/request.h"

struct command {
	STAILQ_ENTRY(command) link;
	enum request_id id;
	size_t line_number; /* since `begin` */
	uint8_t *payload;   /* the pixels that follow its line, from image_create_rgba() */
	size_t payload_size;
	size_t bytes;           /* of memory, without the payload */
	struct journal changes; /* in a durable batch: what it has decided to do to timers */

	struct value *values; /* its arguments, and then the options that are `given` */
	size_t argument_count;
	struct option_set given;
	char words[];
};

/* A line as a command. `spec` and `payload_size` are known, if they can be, even after a failure.
 */
struct parsed_line {
	struct command *command;
	const struct request_spec *spec;
	size_t payload_size;
};

/* The command has no room for its payload yet. */
int command_parse(const char *line, size_t length, struct parsed_line *parsed,
		  struct problem *problem);
int command_reserve_payload(struct command *command, size_t size, struct problem *problem);
void command_destroy(struct command *command);

/* The request points into the command, and must not be finished. */
void command_unpack(const struct command *command, struct request *request);

/* Whether a request changes the scene, and so goes through a transaction and may be in a batch. */
static inline bool request_is_change(const struct request_spec *spec)
{
	return !(spec->flags & (FLAG_QUESTION | FLAG_CONTROL));
}

/* The commands between `begin` and `commit`, or one by itself. They are made all or none. */
struct batch {
	STAILQ_HEAD(, command) commands;
	struct caller caller;
	bool is_begun;          /* by `begin`, so its reply has an item for each command */
	struct problem problem; /* why it cannot be made, or was not */
	struct buffer reply;
	struct buffer rows; /* more to store with its changes, or in their place if it is refused */

	/* Called once, when there is a reply. The batch is still the core's. May be NULL. */
	void (*answered)(void *data, struct batch *batch);
	void *data;

	/* While it waits. */
	TAILQ_ENTRY(batch) link;
	int64_t asked_ns;
	int64_t asked_date_ns;
	bool has_only_rows; /* it changes nothing else that is stored, so it needs no disk to be
			       made */
	bool is_unstored;   /* the disk has refused it, and it is made all the same, now or later */
};

TAILQ_HEAD(batches, batch);

#define FOR_EACH_COMMAND(command, batch)                                                           \
	for (struct command *command = STAILQ_FIRST(&(batch)->commands); (command);                \
	     (command) = STAILQ_NEXT(command, link))

struct batch *batch_create(const struct caller *caller);
void batch_destroy(struct batch *batch);

/* Takes over the command. A batch that has a problem keeps none. */
void batch_add(struct batch *batch, struct command *command);

/* The same from a line of the configuration, whose problem becomes the batch's. */
void batch_add_line(struct batch *batch, const char *line);

/* Gives the batch the problem of one of its lines, unless it has an earlier one. */
void batch_fail(struct batch *batch, size_t line_number, const struct problem *problem);

/* Writes a line about it, if it adds time, was denied, or has nobody to answer. */
void batch_log_failure(const struct batch *batch, const char *fate);

/* Gives its reply, or its problem, to whoever waits for that. */
void batch_answer(struct batch *batch);

/* Appends the line that reports a problem. */
void reply_append_error(struct buffer *reply, const struct problem *problem);

/* Cuts a connection's input into commands: lines, their payloads, and `begin` to `commit`. */
#pragma once

#include "daemon/core/command.h"

/* Set the first three, and zero the rest. */
struct reader {
	const struct caller *caller;
	struct buffer *replies; /* for `ok queued`, and for what is refused as it is read */
	struct problem *last_error;

	struct batch *open; /* since `begin` */
	size_t line_number; /* these two are of that batch */
	size_t batch_bytes;

	struct command *incoming; /* whose payload is arriving; NULL if that is being skipped */
	size_t payload_left;
	bool skips_line;
};

void reader_finish(struct reader *reader);

/*
 * Takes one line, or some of a payload, and returns how many bytes it has used: none if it needs
 * more. `has_ended` says that no more will come. `*batch` is NULL, or one that is now whole.
 */
size_t reader_take(struct reader *reader, const char *bytes, size_t size, bool has_ended,
		   struct batch **batch);

/* Standard output, as --json and --field ask. Each returns an exit status, having said why not. */
#pragma once

#include "client/ctl/context.h"

struct pair {
	const char *key;
	const char *value;
};

/* Prints one line of fields, and flushes it. */
int print_pairs(const struct context *context, const struct pair *pairs, size_t count);

/* The same, but without --json or --field each pair gets a line, for a person to read. */
int print_report(const struct context *context, const struct pair *pairs, size_t count);

/* One line for an event, and the last reply on `context->ooze`. */
int print_event(const struct context *context, const struct ooze_message *event);
int print_reply(const struct context *context, bool listing);

/* Writes the text as it is, and finishes the buffer. */
int print_buffer(struct buffer *text);

/* The same for lines of text, whose control characters a terminal gets as escapes. */
int print_text(struct buffer *text);

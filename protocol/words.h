/* Lines as words: splitting, and the quoting that keeps any text one word. */
#pragma once

#include "common/buffer.h"
#include "common/problem.h"

/* All zeroes is empty. One list can be used for line after line. */
struct words {
	char **items;
	size_t count;
	size_t capacity;
};

void words_finish(struct words *words);

/* Whether a line holds no request: it is blank, or a comment. */
bool words_line_is_empty(const char *line, size_t length);

/*
 * Splits a line, given without its LF, in place: `line[length]` must be writable, and the words
 * point into the line. A byte-order mark and a CR at the end are passed over; a blank line or a
 * comment has no words.
 */
int words_split(struct words *words, char *line, size_t length, struct problem *problem);

/* Appends `text` as one word, in quotes if it needs them. */
void words_quote(struct buffer *buffer, const char *text);

/*
 * Writing the ` key=value` fields of replies, events and requests. These are inline, so that a
 * key, which is nearly always a constant, is copied with no call.
 */
#pragma once

#include <stdint.h>

#include "common/number.h"
#include "protocol/limit.h"
#include "protocol/words.h"

#define FIELD_WRITER static inline __attribute__((always_inline)) void

/* Appends ` key=`, for a value that the caller writes. */
FIELD_WRITER field_key(struct buffer *buffer, const char *key)
{
	size_t length = strlen(key);
	char *room = buffer_extend(buffer, length + 2);

	if (room) {
		room[0] = ' ';
		memcpy(room + 1, key, length + 1);
		room[length + 1] = '=';
	}
}

FIELD_WRITER field_text(struct buffer *buffer, const char *key, const char *text)
{
	field_key(buffer, key);
	words_quote(buffer, text);
}

/* Leaves the field out if the text is empty. */
FIELD_WRITER field_optional_text(struct buffer *buffer, const char *key, const char *text)
{
	if (*text)
		field_text(buffer, key, text);
}

FIELD_WRITER field_boolean(struct buffer *buffer, const char *key, bool value)
{
	field_key(buffer, key);
	if (value)
		buffer_append_text(buffer, "yes");
	else
		buffer_append_text(buffer, "no");
}

FIELD_WRITER field_integer(struct buffer *buffer, const char *key, int64_t value)
{
	field_key(buffer, key);
	number_format_integer(buffer, value);
}

/* Reads back as the same double. */
FIELD_WRITER field_number(struct buffer *buffer, const char *key, double value)
{
	field_key(buffer, key);
	number_format(buffer, value);
}

/* Seconds with three decimals, rounded away from zero: only nothing reads 0.000. */
FIELD_WRITER field_duration(struct buffer *buffer, const char *key, int64_t duration_ns)
{
	int64_t rest_ns = duration_ns % NS_PER_MS;

	field_key(buffer, key);
	number_format_fixed(buffer, duration_ns / NS_PER_MS + (rest_ns > 0) - (rest_ns < 0), 3);
}
